"""The `records` format: a match record a line, with the official result beside its moves."""

import json
from collections.abc import Sequence
from typing import Any, TypeAlias

from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.matches.attendance import is_stand_in
from trickhall.rules.records import record_of
from trickhall.rules.shuffle import seed_commitment
from trickhall.wire.refusal import Refusal
from trickhall.wire.values import decode_rules
from trickhall.wire.words import result_in_words, word

from .transcript import Transcript, transcript_of

Record: TypeAlias = dict[str, Any]

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def player_label(player_id: str | None, bot_level: str | None) -> str:
    return f"bot:{bot_level}" if bot_level else player_id or "deleted"


def filing_of(match: Match) -> Record:
    """What the archive knows of a match, and its log does not."""
    return {
        "sequence": match.sequence or None,
        "void_reason": word(match_pb2.VoidReason.DESCRIPTOR, match.void_reason),
        "former_players": [alias or None for alias in match.former_players] or None,
    }


def contest_of(match: Match) -> Record:
    contest = match.summary.setup.contest
    return {
        "contest": word(match_pb2.ContestKind.DESCRIPTOR, contest.kind),
        "contest_id": contest.id or None,
        "contest_round": contest.round or None,
        "contest_deal": contest.deal or None,
        "sealed": match.sealed,
    }


def heading_of(match: Match) -> Record:
    """The part of a record that needs no log."""
    summary, setup = match.summary, match.summary.setup
    timed = summary.HasField("ended_at")
    return {
        "id": setup.match_id,
        "game": word(game_pb2.Game.DESCRIPTOR, setup.rules.game),
        "seats": len(setup.seats),
        "mode": word(match_pb2.Mode.DESCRIPTOR, setup.mode),
        "started_at": summary.started_at.ToJsonString() if timed else None,
        "ended_at": summary.ended_at.ToJsonString() if timed else None,
        "voided": match.voided,
        **filing_of(match),
        **contest_of(match),
        "unreadable": match.unreadable,
        "rules_version": summary.rules_version,
        "players": [
            player_label(who.player_id, word(match_pb2.BotLevel.DESCRIPTOR, who.bot))
            for who in setup.seats
        ],
        "totals": list(match.totals),
        **result_in_words(summary),
    }


def readable_transcript(match: Match) -> Transcript | None:
    """Also corrects `match.unreadable`, since the server may be of another release."""
    if match.sealed:
        return None
    try:
        decode_rules(match.summary.setup.rules)
        transcript = transcript_of(match.log)
    except (Refusal, LookupError, ValueError):
        transcript = None
    match.unreadable = transcript is None
    return transcript


def record_for(match: Match) -> Record:
    """A match that is unreadable or sealed has its heading, and no deals."""
    transcript, setup = readable_transcript(match), match.summary.setup
    record = heading_of(match)
    record["scores"] = [[score.change for score in line.seats] for line in match.summary.sheet]
    if transcript is None:
        return record
    record["seed"] = transcript.seed.hex()
    record["seed_commitment"] = seed_commitment(transcript.seed)
    record["shuffles"] = list(map(str, transcript.shuffles)) or None
    record["dealer_drawn"] = not setup.HasField("first_dealer")
    record["staged_deals"] = setup.staged_deals
    record |= record_of(decode_rules(setup.rules), [deal.started for deal in transcript.deals])
    for written, deal in zip(record["deals"], transcript.deals, strict=True):
        written["moves"] = [played.text for played, _, _ in deal.moves]
    record["stood_in"] = [
        [number, position]
        for number, deal in enumerate(transcript.deals)
        for position, (played, commit, _) in enumerate(deal.moves)
        if is_stand_in(commit.actor, setup, played.seat)
    ]
    return record


def encode(matches: Sequence[Match]) -> list[bytes]:
    return ["".join([f"{_encode(record_for(match))}\n" for match in matches]).encode()]
