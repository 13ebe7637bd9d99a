"""Checks the promises at every commit and every message, and raises at the first breach."""

import asyncio
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from uuid import UUID

from harness.secrecy import leaks
from trickhall.api.events.v1.events_pb2 import Commit, LogEntry
from trickhall.api.game.v1 import match_pb2 as pb
from trickhall.matches.results import is_contested, judge, summary_of
from trickhall.matches.state import apply_commit
from trickhall.matches.views import update_for
from trickhall.rules import Reason, decide, seat_to_move, secret_turn
from trickhall.rules.records import Status, judge_record, record_of
from trickhall.wire.events import decode_commit
from trickhall.wire.values import decode_cards, decode_move

KEPT = "nobody hears of a move that is not stored"
ONCE = "a command takes effect once"
SECRET = "a seat learns only what it may"
ON_TIME = "nobody loses a turn or a seat to an outage"
PROJECTED = "the result follows from the log"
TOLD = "updates are all that a client needs"
OUTLIVES = "play goes on"
FAIR = "leaving hurts only the one who does it"

LATE = ("STALE_TURN", "MATCH_OVER", "SEAT_GIVEN_UP")


class Breach(AssertionError):
    def __init__(self, promise, detail):
        super().__init__(f"{promise}: {detail}")
        self.promise = promise


@dataclass
class Story:
    """One match, as the database has it."""

    setup: pb.MatchSetup
    faithful: set
    commits: list = field(default_factory=list)
    states: list = field(default_factory=list)
    commands: dict = field(default_factory=dict)
    """Each one's seat and message, by id."""
    refused: set = field(default_factory=set)
    updates: dict = field(default_factory=lambda: defaultdict(list))
    is_over: asyncio.Event = field(default_factory=asyncio.Event)


class Checker:
    def __init__(self, loop):
        self.stories = {}
        self.digest = self.moves = 0
        """A checksum of all that was stored and sent, and when."""
        self._loop = loop

    def require(self, holds, promise, detail):
        # Table catches exceptions, so the loop is told directly.
        if not holds and self._loop.failure is None:
            self._loop.failure = Breach(promise, f"{detail}, at {self._loop.time():.3f} s")

    def stored(self, match_id, body):
        story, commit = self.stories[match_id], Commit.FromString(body)
        before = story.states[-1] if story.states else None
        after = apply_commit(before, decode_commit(commit))
        story.commits.append(commit)
        story.states.append(after)
        self._note(body)
        if not commit.actor:
            return
        self.moves += 1
        seat = seat_to_move(before.game)
        if commit.actor == pb.ACTOR_PERSON:
            digests = [each.command_digest for each in story.commits]
            self.require(digests.count(commit.command_digest) == 1, ONCE, "it is stored twice")
            self.require(commit.command_digest not in story.refused, ONCE, "it had been refused")
            # The answer to a secret turn may have been given earlier, and held.
            had_gone = seat in before.attendance.gone and not secret_turn(before.game)
            self.require(not had_gone, FAIR, "someone who had gone moved")
        elif seat in story.faithful:
            self.require(False, ON_TIME, f"version {commit.version} was made for seat {seat}")

    def ended(self, match_id, entry, log):
        story = self.stories[match_id]
        self.require(list(log.commits[:-1]) == story.commits, KEPT, "the entry's log differs")
        self.stored(match_id, log.commits[-1].SerializeToString())
        last, summary = story.states[-1], LogEntry.FromString(entry).ended
        self.require(last.last.result == judge(last), PROJECTED, "the result differs")
        self.require(summary == summary_of(last), PROJECTED, "the summary differs")
        events = [event for state in story.states for event in state.last.events]
        judged = judge_record(record_of(last.game.rules, events))
        self.require(judged.status is not Status.ILLEGAL, PROJECTED, str(judged.bad_move))
        self._check_result(story, summary)
        story.is_over.set()

    def sent(self, attach, response):
        story = self.stories.get(UUID(attach.match_id))
        if story is None:
            return
        self._note(response.SerializeToString())
        stored, confirmation, refusal = len(story.commits), response.confirmation, response.refusal
        self.require(response.update.version <= stored, KEPT, "an update is ahead of the log")
        self.require(confirmation.version <= stored, KEPT, "a confirmation is ahead of the log")
        if 0 < confirmation.version <= stored:
            self._check_confirmation(story, confirmation)
        if refusal.reason and refusal.reason != "RATE_LIMITED":
            digest = zlib.crc32(refusal.command_id.encode())
            story.refused.add(digest)
            was_made = any(commit.command_digest == digest for commit in story.commits)
            self.require(not was_made, ONCE, f"a move that was made got {refusal.reason}")
            self.require(refusal.reason in LATE, TOLD, f"a move on offer got {refusal.reason}")

    def received(self, story, seat, version, update):
        story.updates[seat].append(update)
        is_next = update.version == version + 1 or (update.version == version and not update.events)
        self.require(update.snapshot or is_next, TOLD, f"{update.version} came after {version}")
        self.require(update.version >= version, KEPT, f"version {version} was taken back")

    def viewed(self, story, seat, version, view):
        state = story.states[min(version, len(story.states)) - 1]
        self._check_hand(state, seat, view)
        whole = update_for(None, state, seat).view
        whole.turn.CopyFrom(view.turn)
        self.require(view == whole and view.turn.id == state.turn_id, TOLD, "a view went astray")
        if secret_turn(state.game):
            self.require(not view.turn.HasField("seat"), SECRET, "a secret turn named its seat")

    def shown_to_bot(self, view):
        story = self.stories.get(UUID(view.table.setup.match_id))
        if story and view.turn.id <= len(story.states):
            self._check_hand(story.states[view.turn.id - 1], view.table.seat, view)

    def close(self, match_id):
        """Goes through all that the match's people were sent once more, card by card."""
        story = self.stories.pop(match_id)
        for seat, updates in story.updates.items():
            for leak in leaks(updates, story.commits, seat):
                self.require(False, SECRET, leak)

    def _check_hand(self, state, seat, view):
        is_own = decode_cards(view.hand) == state.game.hands[seat]
        self.require(is_own, SECRET, f"seat {seat} was shown cards that are not its own")

    def _check_confirmation(self, story, confirmation):
        seat, command = story.commands[confirmation.command_id]
        before, after = story.states[confirmation.version - 2 : confirmation.version]
        step = decide(before.game, seat, decode_move(command.move))
        is_there = (
            after.last.command_digest == zlib.crc32(command.id.encode())
            and before.turn_id == command.turn_id
            and not isinstance(step, Reason)
            and step.events[0] == after.last.events[0]
        )
        self.require(is_there, KEPT, f"a confirmed move is not at version {confirmation.version}")

    def _check_result(self, story, summary):
        fates, places = [outcome.fate for outcome in summary.outcomes], summary.places
        leavers = [seat for seat, fate in enumerate(fates) if fate > pb.FATE_FINISHED]
        self.require(not story.faithful & set(leavers), ON_TIME, "someone who stayed is a leaver")
        if places:
            rest = [place for seat, place in enumerate(places) if seat not in leavers]
            are_last = all(places[seat] >= max(2, *rest) for seat in leavers)
            self.require(are_last, FAIR, f"the places are {places} and the leavers {leavers}")
        if story.faithful and is_contested(story.setup):
            has_cause = bool(places) or pb.FATE_NEVER_CAME in fates
            self.require(has_cause, FAIR, "someone stayed, and has no result")

    def _note(self, data):
        self.digest = zlib.crc32(data + repr(self._loop.time()).encode(), self.digest)
