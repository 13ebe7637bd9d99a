"""Each feature through gRPC alone, the SDK, HTTP and the command line.

A cell is the median wait in milliseconds and, in brackets, the median CPU time of the caller and
all servers together. A command's figures include starting Python, and writing its output.
"""

import asyncio
import resource
import signal
import statistics
import sys
import time
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from subprocess import DEVNULL, PIPE

import psutil

from harness.past_matches import append_to_log, past_match
from harness.system import eventually
from trickhall.api.ai.v1.advice_pb2 import HintRequest, ReviewRequest
from trickhall.api.game.v1.match_pb2 import BOT_LEVEL_NORMAL, MODE_MATCHMADE, TableSettings
from trickhall.api.lobby.v1 import account_pb2, matchmaking_pb2, play_pb2, room_pb2
from trickhall.api.ranking.v1.ranking_pb2 import GetLeaderboardRequest, Ladder
from trickhall.api.replay.v1 import replay_pb2
from trickhall.api.table.v1.table_pb2 import WatchRequest
from trickhall.api.voice.v1.chat_pb2 import SendMessageRequest
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import new_id
from trickhall.wire.values import GAMES, encode_rules

from .callers import callers_of

SHORT, LONG = Rules(Game.TRICK_CALL), Rules(Game.DEBERC, target=1001)
NAMES = {SHORT: "Trick Call", LONG: "Deberc to 1001"}
ARCHIVED = {SHORT: 10, LONG: 100}
DIFFERENT_MATCHES = 5
NAME, PASSWORD = "Regular", "correct horse battery"
NO_WAITING = TableSettings(bot_pace=timedelta(0), seven_window=timedelta(milliseconds=10))
FEWEST_RUNS, MOST_RUNS, SECONDS_A_CELL = 3, 15, 0.4


async def measure(bench):
    async with bench.system() as system:
        await system.start()
        async with callers_of(system) as callers:
            features = Features(system, callers["SDK"])
            await features.prepare()
            _print_row("Feature", [*callers, "CLI"])
            print(f"  |{'---|' * (len(callers) + 2)}")
            for name, feature in features.rows():
                cells = [await features.cell(feature, call) for call in (*callers.values(), None)]
                _print_row(name, cells)


def _print_row(name, cells):
    print(f"  | {name:<38} | {' | '.join(f'{cell:>13}' for cell in cells)} |", flush=True)


class Features:
    """Each feature times one use through `call`, or through its command if that is None."""

    def __init__(self, system, call):
        self._system = system
        self._call = call
        self._match_ids = {}
        self._waits, self._costs = [], []

    def rows(self):
        yield "Sign in as a guest", self.guest_sign_in
        yield "Sign in with a password", self.password_sign_in
        yield "Chat message", self.chat
        for size, rules in ((25, SHORT), (200, LONG)):
            yield f"Ranking list of {size}", partial(self.ranking_list, rules, size)
        for size in (20, 100):
            yield f"History page of {size}", partial(self.history, size)
        # Matchmaking comes last, as its matches have clocks and so play on by themselves.
        for name, feature in (
            ("Replay", self.replay),
            ("Review", self.review),
            ("Export of {}", self.export),
            ("Hint", self.hint),
            ("Start a solo match", self.solo),
            ("From queue to seat", self.matchmaking),
        ):
            for rules, game in NAMES.items():
                yield f"{name.format(ARCHIVED[rules])}, {game}", partial(feature, rules)

    async def prepare(self):
        """A player with a password and a history, and the others whom they have played."""
        self._regular = await self._guest(NAME)
        request = account_pb2.SetPasswordRequest(password=PASSWORD)
        await self._call(request, self._regular.access_token)
        for rules, count in ARCHIVED.items():
            entries = []
            for number in range(count):
                people = [self._regular, *[await self._guest() for _ in range(rules.seats - 1)]]
                entries.append(
                    past_match(
                        rules,
                        [login.player_id for login in people],
                        mode=MODE_MATCHMADE,
                        number=number % DIFFERENT_MATCHES,
                    )
                )
            self._match_ids[rules] = (await append_to_log(self._system, entries))[-1]
        await self._call(replay_pb2.GetMatchRequest(match_id=self._match_ids[LONG]))

        async def all_are_rated():
            ladder = Ladder(game=GAMES[LONG.game], seats=LONG.seats)
            page = await self._call(GetLeaderboardRequest(ladder=ladder))
            return page.total_players > ARCHIVED[LONG] * (LONG.seats - 1)

        await eventually(all_are_rated)

    async def cell(self, feature, call):
        self._waits, self._costs = [], []
        while len(self._waits) < FEWEST_RUNS or (
            len(self._waits) < MOST_RUNS and sum(self._waits) < SECONDS_A_CELL
        ):
            await feature(call)
        wait, cost = (statistics.median(each) * 1000 for each in (self._waits, self._costs))
        return "{} ({})".format(*(f"{ms:,.{int(ms < 10)}f}" for ms in (wait, cost)))

    async def guest_sign_in(self, call):
        words = ["profile", "--as", _new_name()]
        await self._use(call, account_pb2.SignInAsGuestRequest(), None, words)

    async def password_sign_in(self, call):
        request = account_pb2.SignInRequest(name=NAME, password=PASSWORD)
        words = ["profile", "sign-in", NAME, "--as", _new_name()]
        await self._use(call, request, None, words, typed=PASSWORD)

    async def chat(self, call):
        token = (await self._guest()).access_token
        opened = await self._call(room_pb2.OpenRoomRequest(rules=encode_rules(SHORT)), token)
        request = SendMessageRequest(
            request_id=_new_name(), table_id=opened.room.room_id, text="Good luck, all"
        )
        await self._use(call, request, token, ["play", "--open"], typed=f"say {request.text}")

    async def ranking_list(self, rules, size, call):
        ladder = Ladder(game=GAMES[rules.game], seats=rules.seats)
        words = ["leaderboard", "--game", rules.game, "--seats", rules.seats, "--limit", size]
        await self._use(call, GetLeaderboardRequest(ladder=ladder, page_size=size), None, words)

    async def history(self, size, call):
        wanted = replay_pb2.MatchFilter(player_id=self._regular.player_id)
        request = replay_pb2.ListMatchesRequest(filter=wanted, page_size=size)
        words = ["replay", "list", "--player", wanted.player_id, "--limit", size]
        await self._use(call, request, self._regular.access_token, words)

    async def replay(self, rules, call):
        request = replay_pb2.GetReplayRequest(
            match_id=self._match_ids[rules], viewpoint=replay_pb2.Viewpoint(seat=0, open_cards=True)
        )
        await self._use(call, request, self._analyst(), ["replay", "show", request.match_id])

    async def review(self, rules, call):
        request = ReviewRequest(match_id=self._match_ids[rules])
        await self._use(call, request, self._analyst(), ["review", request.match_id])

    async def export(self, rules, call):
        wanted = replay_pb2.MatchFilter(game=GAMES[rules.game])
        words = ["replay", "export", "--game", rules.game, "--out", "-"]
        await self._use(
            call, replay_pb2.ExportMatchesRequest(filter=wanted), self._analyst(), words
        )

    async def hint(self, rules, call):
        token = (await self._guest()).access_token
        match_id = (await self._call(_solo(rules), token)).assignment.match_id
        await self._call(WatchRequest(match_id=match_id), token, until="legal {")
        words = ["play", "--pace=0", *_options(rules)]
        await self._use(call, HintRequest(match_id=match_id), token, words, typed="hint")

    async def solo(self, rules, call):
        token = (await self._guest()).access_token
        await self._use(call, _solo(rules), token, ["play", "--pace=0", *_options(rules)])

    async def matchmaking(self, rules, call):
        """The last of four joins, and waits for the next matching pass."""
        *others, token = [(await self._guest()).access_token for _ in range(rules.seats)]
        for other in others:
            await self._call(matchmaking_pb2.JoinQueueRequest(rules=encode_rules(rules)), other)
        with self._timed():
            if call is None:
                words = ["play", "--ranked", *_options(rules), "--as", _new_name()]
                await self._command(words, until="Deal 1.")
            else:
                join = matchmaking_pb2.JoinQueueRequest(
                    request_id=_new_name(), rules=encode_rules(rules)
                )
                await call(join, token)
                await call(matchmaking_pb2.WatchQueueRequest(), token, until="STATE_MATCHED")

    async def _use(self, call, request, token, words, typed=""):
        with self._timed():
            await (call(request, token) if call else self._command(words, typed))

    async def _command(self, words, typed="", until=None):
        """Runs to its end, or gets Ctrl-C once it has printed `until`."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "trickhall", *map(str, words)),
            env=self._system.environment(),
            stdin=PIPE,
            stdout=PIPE if until else DEVNULL,
            stderr=PIPE,
        )
        if until:
            await process.stdout.readuntil(until.encode())
            process.send_signal(signal.SIGINT)
        _, errors = await process.communicate(typed.encode())
        assert process.returncode == 0, errors

    @contextmanager
    def _timed(self):
        servers = [child.pid for child in psutil.Process().children(recursive=True)]
        spent = {pid: _cpu_seconds(pid) for pid in servers}
        own, began = _own_cpu_seconds(), time.perf_counter()
        yield
        own = _own_cpu_seconds() - own
        self._waits.append(time.perf_counter() - began)
        self._costs.append(own + sum(max(0, _cpu_seconds(pid) - spent[pid]) for pid in servers))

    async def _guest(self, name=""):
        return (await self._call(account_pb2.SignInAsGuestRequest(name=name))).login

    def _analyst(self):
        return self._system.token(Role.ANALYST)


def _cpu_seconds(pid):
    """By Linux's clock for the process, which is finer than psutil's ticks."""
    try:
        return time.clock_gettime(~pid << 3 | 2)
    except OSError:
        if psutil.pid_exists(pid):
            raise
        return 0.0


def _own_cpu_seconds():
    """With that of the commands that have ended."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _new_name():
    return f"Guest {new_id().hex[-12:]}"


def _solo(rules):
    return play_pb2.PlaySoloRequest(
        request_id=_new_name(),
        rules=encode_rules(rules),
        bot_level=BOT_LEVEL_NORMAL,
        settings=NO_WAITING,
    )


def _options(rules):
    return ["--game", rules.game, *["--target", rules.target] * (rules.game is Game.DEBERC)]
