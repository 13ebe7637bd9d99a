"""The players and ended matches that features are timed on."""

import os
from argparse import Namespace
from contextlib import asynccontextmanager
from datetime import timedelta
from unittest import mock

from benchmarks.callers import callers_of
from harness.past_matches import append_to_log
from trickhall.api.game.v1.match_pb2 import TableSettings
from trickhall.api.lobby.v1.account_pb2 import SignInAsGuestRequest
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.cli.login import LoginFile
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import new_id

from .ways import Actor

SHORT, LONG = Rules(Game.TRICK_CALL), Rules(Game.DEBERC, target=1001)
NAMES = {SHORT: "Trick Call", LONG: "Deberc to 1001"}
NO_WAITING = TableSettings(bot_pace=timedelta(0), seven_window=timedelta(milliseconds=10))


class Scene:
    def __init__(self, system, call):
        self.system = system
        self._call = call
        self._made = {}

    async def call(self, request, actor=None, until=None):
        return await self._call(request, actor and actor.token, until)

    async def once(self, make, *inputs):
        """What several rows share is made by the first that is chosen."""
        if (make, inputs) not in self._made:
            self._made[make, inputs] = await make(self, *inputs)
        return self._made[make, inputs]

    async def guest(self, name=""):
        """Commands have their login too."""
        login = (await self.call(SignInAsGuestRequest(name=name))).login
        guest = Actor(login.access_token, login.player_id, unique())
        with mock.patch.dict(os.environ, self.system.environment()):
            LoginFile.chosen_by(Namespace(address=None, player=guest.name)).save(login)
        return guest

    async def guests(self, count):
        return [await self.guest() for _ in range(count)]

    def staff(self, role=Role.ANALYST):
        """A new one each time, with limits of their own."""
        return Actor(self.system.token(role))

    async def archive(self, entries):
        """Returns the matches' ids, once replay has them."""
        ids = await append_to_log(self.system, entries)
        await self.call(GetMatchRequest(match_id=ids[-1]), self.staff())
        return ids


@asynccontextmanager
async def scene_in(system):
    async with callers_of(system, roads=()) as callers:
        yield Scene(system, callers["SDK"])


def unique():
    """It serves as a name, and as a request's id."""
    return f"Guest {new_id().hex[-12:]}"


def flags_of(rules):
    return ["--game", rules.game, *["--target", rules.target] * (rules.game is Game.DEBERC)]
