"""`trickhall admin void` for many matches."""

import json
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from harness.commands import command_here
from tests.ranking.support import beats, league, new_players, refusal_of
from trickhall.api.game.v1.match_pb2 import ENDING_ABORTED, MODE_PRIVATE, VOID_REASON_UNFAIR_PLAY
from trickhall.api.table.v1.admin_pb2 import VoidMatchesRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.runtime.tokens import Role


@pytest.fixture
def void(ranking):
    return partial(command_here, ranking.system, "admin", "void")


async def test_a_dry_run_shows_what_the_voiding_then_does_once(ranking, guest, void):
    cheat, friend = (await guest("Sly")).player_id, (await guest("Pal")).player_id
    honest, yesterday = new_players(7), datetime.now(UTC) - timedelta(days=1)
    early, thrown = beats(cheat, friend, at=yesterday), [beats(cheat, friend) for _ in range(3)]
    thrown.append(beats(cheat, friend, mode=MODE_PRIVATE))
    stopped = beats(cheat, friend, ending=ENDING_ABORTED)
    await ranking.count(early, *thrown, stopped, *league([cheat, *honest], at=yesterday))
    before, words = await ranking.figures(), ["--player", "sly", "--with", friend, "--since", "1h"]

    shown, as_json = await void(*words, "--dry-run"), await void(*words, "--dry-run", "--json")
    assert await ranking.figures() == before
    done, again = await void(*words, "--reason", "unfair-play"), await void(*words)

    effects = json.loads(as_json.stdout)
    ids = [entry.ended.setup.match_id for entry in thrown]
    assert [match["match_id"] for match in effects["matches"]] == ids
    assert effects["ratings_changed"] > 2
    for effect in effects["ratings"]:
        (rating,) = (await ranking.career(effect["player_id"])).ratings
        assert (rating.rating, rating.rank) == (effect["after"]["rating"], effect["after"]["rank"])
    assert [
        (each["player_id"], each["before"] - each["after"]) for each in effects["experience"]
    ] == [
        (cheat, 4 * 150),
        (friend, 4 * 100),
    ]
    tables, _, verdict = shown.stdout.rpartition("\n\n")
    assert verdict == "A dry run: this would void 4 matches.\n"
    assert "Sly, Pal" in tables and "→ 1453  none → none  Pal" in tables
    assert done.stdout == f"{tables}\n\nVoided 4 matches.\nRatings now leave them out.\n"
    assert (again.returncode, again.stdout[:15]) == (0, "Nothing to void")

    report = await ranking.report(friend, thrown[0])
    assert report.unrated_reason == "an operator voided the match because of unfair play"
    assert (report.void_reason, report.experience_gained) == (VOID_REASON_UNFAIR_PLAY, 0)
    trail = await command_here(ranking.system, "admin", "audit", "--limit", 1, "--json")
    assert json.loads(trail.stdout)["action"] == "VoidMatches"
    assert all(each in trail.stdout for each in (cheat, friend, *ids))
    followed = await ranking.figures()
    await ranking.rebuild()
    assert await ranking.figures() == followed


async def test_a_player_whose_every_match_is_voided_leaves_the_list(ranking, void):
    cheat, *puppets = new_players(1102)
    log = [beats(cheat, puppet) for puppet in puppets]
    await ranking.count(*log)

    one = await void(log[0].ended.setup.match_id, "--dry-run")
    done = await void("--player", cheat)

    assert "1453 → none" in one.stdout and "would void 1 match." in one.stdout
    assert "Voided 1,101 matches." in done.stdout
    assert await ranking.listed() == []


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--player", "Nobody At All"], "no player named Nobody At All"),
        (["--player", "0" * 32, "--with", "0" * 32], "another player"),
        (["--player", "0" * 32, "--since", "soon"], "cannot read the time"),
        (["--player", "0" * 32, "--since", "1h", "--until", "2h"], "must be before"),
        (["0" * 32, "--since", "1h"], "go with --player"),
    ],
)
async def test_a_mistake_is_named(void, words, complaint):
    done = await void(*words)

    assert done.returncode != 0 and complaint in done.stderr


async def test_table_voids_all_of_the_matches_or_none(ranking):
    system, log = ranking.system, league(new_players(2), rounds=3)
    table = TableAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
    await ranking.count(*log)
    ids = [entry.ended.setup.match_id for entry in log]

    def void(match_ids):
        return table.VoidMatches(VoidMatchesRequest(match_ids=match_ids))

    assert await refusal_of(void([*ids, *new_players(1)])) == "MATCH_NOT_FOUND"
    assert await refusal_of(void(ids[:1] * 1001)) == "BAD_REQUEST"
    answers = [await void(each) for each in (ids[:1] * 2, ids, ids)]
    assert [(each.voided, each.log_sequence) for each in answers] == [(1, 4), (2, 6), (0, 6)]
