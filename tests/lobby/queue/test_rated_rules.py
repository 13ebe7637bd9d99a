"""Matchmaking takes exactly what the description of the games calls rated."""

import pytest

from trickhall.api.lobby.v1.matchmaking_pb2 import JoinQueueRequest, LeaveQueueRequest
from trickhall.client import Refusal, Rules, make_rules


async def queued_for(client, rules):
    request = JoinQueueRequest(rules=rules, decline_bots=True)
    status = (await client.matchmaking.JoinQueue(request)).status
    await client.matchmaking.LeaveQueue(LeaveQueueRequest())
    return status.rules


async def test_a_choice_is_queued_if_it_is_rated_and_otherwise_refused_by_name(guests):
    (ann,) = await guests(1)
    for game in await ann.list_games():
        for rule in game.house_rules:
            for choice in (each for each in rule.choices if not each.usual):
                rules = Rules(game=game.game, **{rule.name: getattr(choice.rules, rule.name)})
                if choice.rated:
                    queued = await queued_for(ann, rules)
                    assert getattr(queued, rule.name) == getattr(rules, rule.name)
                    continue
                with pytest.raises(Refusal, match=f"{choice.label}.*{rule.name}") as refused:
                    await queued_for(ann, rules)
                assert refused.value.reason == "NOT_RATED"


async def test_rules_that_make_no_difference_do_not_split_the_queue(guests):
    (ann,) = await guests(1)
    idle = make_rules("deberc", 3, partners=False, upcard_to="declarer")
    idle.hook, idle.seven_swap = False, True
    assert await queued_for(ann, idle) == make_rules("deberc", 3)
    with pytest.raises(Refusal, match="has 4 seats, not 3"):
        await queued_for(ann, make_rules("trick_call", 3))
