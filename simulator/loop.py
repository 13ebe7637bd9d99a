"""An event loop in virtual time, whose tasks belong to processes that can be frozen or killed."""

import asyncio
import contextvars
import heapq
import itertools
from contextlib import suppress

_PROCESS = contextvars.ContextVar("process", default=None)


class Process:
    def __init__(self, loop):
        self.is_dead = False
        self.held = None
        """While it is frozen, the callbacks that have come due."""
        self._loop = loop
        self._context = contextvars.Context()
        self._context.run(_PROCESS.set, self)

    def start(self, coroutine):
        return self._loop.create_task(coroutine, context=self._context.copy())

    def call_at(self, when, callback, *arguments):
        self._loop.call_at(when, callback, *arguments, context=self._context.copy())

    def freeze(self):
        self.held = self.held or []

    def take_a_turn(self):
        """Runs what has come due, and stays frozen: one turn of a saturated event loop."""
        due, self.held = self.held, []
        for handle in due:
            if not handle.cancelled():
                handle._run()

    def thaw(self):
        held, self.held = self.held or [], None
        for handle in held:
            self._loop.schedule(self._loop.time(), handle)


class VirtualLoop(asyncio.AbstractEventLoop):
    """Runs callbacks in order of time and then of scheduling, and never waits."""

    def __init__(self):
        self.failure = None
        self._now = 1000.0
        self._due = []
        self._order = itertools.count()
        # A dead process's tasks must not be collected, or their `finally` blocks would run.
        self._tasks = {}

    def run(self, coroutine):
        """Raises the first exception of any task or callback."""
        asyncio._set_running_loop(self)
        try:
            main = self.create_task(coroutine)
            while not main.done() and self.failure is None:
                self._now, _, handle = heapq.heappop(self._due)
                process = handle._context.get(_PROCESS)
                if handle.cancelled() or (process and process.is_dead):
                    continue
                if process and process.held is not None:
                    process.held.append(handle)
                else:
                    handle._run()
            failure = self.failure or main.exception()
            for task in list(self._tasks):
                with suppress(Exception):
                    task.get_coro().close()
        finally:
            asyncio._set_running_loop(None)
        if failure:
            raise failure

    def schedule(self, when, handle):
        heapq.heappush(self._due, (max(when, self._now), next(self._order), handle))
        return handle

    def time(self):
        return self._now

    def call_soon(self, callback, *arguments, context=None):
        return self.schedule(self._now, asyncio.Handle(callback, arguments, self, context))

    def call_later(self, delay, callback, *arguments, context=None):
        return self.call_at(self._now + delay, callback, *arguments, context=context)

    def call_at(self, when, callback, *arguments, context=None):
        return self.schedule(when, asyncio.TimerHandle(when, callback, arguments, self, context))

    def run_in_executor(self, _executor, function, *arguments):
        future = self.create_future()
        future.set_result(function(*arguments))
        return future

    def create_future(self):
        return asyncio.Future(loop=self)

    def create_task(self, coroutine, *, name=None, context=None, **_):
        task = asyncio.Task(coroutine, loop=self, name=name, context=context)
        self._tasks[task] = None
        task.add_done_callback(self._tasks.pop, context=contextvars.Context())
        return task

    def call_exception_handler(self, context):
        self.failure = self.failure or context.get("exception")

    def get_debug(self):
        return False

    def _timer_handle_cancelled(self, handle):
        pass
