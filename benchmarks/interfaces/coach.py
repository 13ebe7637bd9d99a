"""Hints, reviews, the trend and Try again."""

import nats

from harness.past_matches import past_match
from trickhall.api.ai.v1.advice_pb2 import (
    GetProgressRequest,
    HintRequest,
    ReviewRequest,
    WatchReviewRequest,
)
from trickhall.api.ai.v1.kept_pb2 import KeptReview
from trickhall.api.lobby.v1.play_pb2 import RetryMatchRequest
from trickhall.api.table.v1.table_pb2 import WatchRequest
from trickhall.runtime.bus import KEEP_SUBJECT
from trickhall.services.ai.kept import key_of
from trickhall.services.ai.progress import LATEST

from .play import solo_request
from .scene import LONG, NAMES, NO_WAITING, SHORT, flags_of, unique
from .ways import Use


def rows():
    for name, feature in (
        ("Hint for a first move", hint),
        ("Review, the first time", first_review),
        ("Review, as stored", stored_review),
    ):
        for rules, game in NAMES.items():
            yield f"{name}, {game}", feature, rules
    for matches in (1, LATEST):
        yield f"Trend of {matches}", trend, matches
    yield f"Try again, the first deal of {NAMES[SHORT]}", retry, SHORT, 0
    yield f"Try again, the last deal of {NAMES[LONG]}", retry, LONG, -1


async def reviewed(scene, rules):
    """A match's id and its review. The first also starts the process that searches."""
    (match_id,) = await scene.archive([past_match(rules)])
    return match_id, (await scene.call(WatchReviewRequest(match_id=match_id), scene.staff())).review


async def hint(scene, rules):
    """On new cards, so that each is searched for."""
    await scene.once(reviewed, rules)
    while True:
        player, newcomer = await scene.guests(2)
        match_id = (await scene.call(solo_request(rules), player)).assignment.match_id
        await scene.call(WatchRequest(match_id=match_id), player, until="legal {")
        words = ["play", "--pace=0", *flags_of(rules)]
        # The command starts a match of its own.
        actor = player._replace(name=newcomer.name)
        yield Use(actor, [HintRequest(match_id=match_id)], words, "hint")


async def first_review(scene, rules):
    """The same moves under a new id, so that the columns can be compared."""
    await scene.once(reviewed, rules)
    while True:
        (match_id,) = await scene.archive([past_match(rules)])
        yield Use(scene.staff(), [ReviewRequest(match_id=match_id)], ["review", match_id])


async def stored_review(scene, rules):
    match_id, _ = await scene.once(reviewed, rules)
    while True:
        yield Use(scene.staff(), [ReviewRequest(match_id=match_id)], ["review", match_id])


async def trend(scene, matches):
    """Each match is given the review that was made of the same moves."""
    player, (_, review) = await scene.guest(), await scene.once(reviewed, LONG)
    entries = [past_match(LONG, [player.id]) for _ in range(matches)]
    await scene.archive(entries)
    async with await nats.connect(scene.system.nats.url) as bus:
        for entry in entries:
            kept = KeptReview(key=key_of(entry.ended), review=review)
            await bus.request(KEEP_SUBJECT, kept.SerializeToString(), 10)
    assert len((await scene.call(GetProgressRequest(), player)).games[0].matches) == matches
    while True:
        yield Use(player, [GetProgressRequest()], ["review", "--trend"])


async def retry(scene, rules, which_deal):
    player = await scene.guest()
    entry = past_match(rules, [player.id])
    (match_id,) = await scene.archive([entry])
    deal = range(len(entry.ended.sheet))[which_deal]
    while True:
        request = RetryMatchRequest(
            request_id=unique(), match_id=match_id, deal=deal, settings=NO_WAITING
        )
        yield Use(player, [request], ["play", "--pace=0", "--retry", match_id, deal + 1, 1])
