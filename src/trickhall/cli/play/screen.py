"""The game on a full screen: Rich draws it, and prompt_toolkit owns the keys and the input line."""

import math
import time
from collections import deque
from collections.abc import Coroutine
from functools import lru_cache
from typing import Any

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import ANSI, StyleAndTextTuples, to_formatted_text
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import BufferControl, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput
from rich.console import Console, RenderableType
from rich.segment import Segment, Segments
from rich.text import Text

from .terminal import Frame, Page, Quit, Terminal, first_of, log_line

LOG_LENGTH = 500
_INPUT_ROWS = 2
_LEAST_LOG_ROWS = 2


class Screen(Terminal):
    has_screen = True

    def __init__(self) -> None:
        super().__init__()
        self._log: deque[Text] = deque(maxlen=LOG_LENGTH)
        self._scrolled_back = 0
        self._pages: list[tuple[Page, float]] = []
        self._frame = Frame(Text())
        self._input = Buffer(
            multiline=False, accept_handler=self._accept, on_text_insert=self._close_pages
        )
        prompt = BeforeInput(" > ", "bold")
        rows = [
            Window(FormattedTextControl(self._picture)),
            Window(BufferControl(self._input, input_processors=[prompt]), height=1),
            Window(FormattedTextControl(self._hints), height=1, style="#808080"),
        ]
        self._app: Application[None] = Application(
            Layout(HSplit(rows)),
            key_bindings=self._bindings(),
            full_screen=True,
            refresh_interval=0.5,
            min_redraw_interval=0.03,
        )
        self._app.ttimeoutlen = 0.05

    async def run(self, game: Coroutine[Any, Any, None]) -> None:
        async def until_interrupted() -> None:
            try:
                await self._app.run_async()
            except EOFError:
                raise Quit from None

        await first_of(game, until_interrupted())

    def say(self, line: Text | str, style: str = "") -> None:
        self._log.append(log_line(line, style))
        self.refresh()

    def show(self, page: Page, seconds: float | None = None) -> None:
        if seconds is None:
            self._pages = [(page, math.inf)]
        elif not self._pages or self._pages[-1][1] < math.inf:
            begins = self._pages[-1][1] if self._pages else time.monotonic()
            self._pages.append((page, begins + seconds))
        self.refresh()

    def refresh(self) -> None:
        self._app.invalidate()

    def _accept(self, buffer: Buffer) -> bool:
        if buffer.text.strip() or not self._pages:
            self._lines.put_nowait(buffer.text.strip())
        self._close_pages()
        return False

    def _close_pages(self, _: object = None) -> None:
        self._pages.clear()
        self._scrolled_back = 0

    def _bindings(self) -> KeyBindings:
        keys = KeyBindings()
        choosing = Condition(lambda: self._input.text in ("", *self._frame.choices))

        @keys.add("c-c")
        @keys.add("<sigint>")
        @keys.add("c-d", filter=Condition(lambda: not self._input.text))
        def quit_game(event: KeyPressEvent) -> None:
            if not event.app.is_done:
                event.app.exit(exception=EOFError)

        @keys.add("tab")
        def toggle_sheet(_: KeyPressEvent) -> None:
            if self._pages:
                self._close_pages()
            else:
                self._lines.put_nowait("sheet")

        @keys.add("escape", eager=True)
        def clear(_: KeyPressEvent) -> None:
            self._input.reset()
            self._close_pages()

        keys.add("right", filter=choosing)(lambda _: self._choose(1))
        keys.add("left", filter=choosing)(lambda _: self._choose(-1))
        keys.add("pageup")(lambda _: self._scroll(3))
        keys.add("pagedown")(lambda _: self._scroll(-3))
        return keys

    def _choose(self, step: int) -> None:
        if choices := self._frame.choices:
            text = self._input.text
            index = choices.index(text) + step if text else min(step, 0)
            self._input.reset()
            self._input.insert_text(choices[index % len(choices)])

    def _scroll(self, lines: int) -> None:
        self._scrolled_back = max(0, min(self._scrolled_back + lines, len(self._log) - 1))

    def _hints(self) -> str:
        return (
            " Tab, Esc or typing goes back to the table" if self._pages else f" {self._frame.keys}"
        )

    def _picture(self) -> StyleAndTextTuples:
        size = self._app.output.get_size()
        width, height = size.columns, max(1, size.rows - _INPUT_ROWS)
        console = Console(width=width, force_terminal=True, color_system="256", highlight=False)

        def rows_of(renderable: RenderableType) -> list[list[Segment]]:
            return console.render_lines(renderable, pad=False) if renderable else []

        frame = self._frame = self.draw(width, self._input.text)
        title = Text.assemble(" ", frame.title, no_wrap=True, overflow="ellipsis")
        below = rows_of(frame.below)
        room = max(0, height - 1 - len(below))
        self._pages = [(page, until) for page, until in self._pages if until > time.monotonic()]
        top = max(1, room - _LEAST_LOG_ROWS)
        middle = rows_of(self._pages[0][0](width, top) if self._pages else frame.above)[:top]
        log: list[list[Segment]] = []
        for line in list(reversed(self._log))[self._scrolled_back :]:
            if len(log) >= room - len(middle):
                break
            log[:0] = rows_of(Text.assemble(" ", line))
        log = log[max(0, len(log) - room + len(middle)) :]
        gap: list[list[Segment]] = [[]] * (room - len(middle) - len(log))

        picture: StyleAndTextTuples = []
        for row in [*rows_of(title), *middle, *gap, *log, *below][-height:]:
            with console.capture() as captured:
                console.print(Segments(row), end="")
            picture += [*_fragments(captured.get()), ("", "\n")]
        return picture[:-1]


@lru_cache(maxsize=256)
def _fragments(row: str) -> StyleAndTextTuples:
    return to_formatted_text(ANSI(row))
