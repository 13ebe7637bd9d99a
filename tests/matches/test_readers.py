"""What commands and the archive say of a match that was not simply played out."""

import json

import pyarrow.parquet as pq
import pytest

from harness.past_matches import past_match
from harness.system import eventually
from tests.matches.test_policy import PAIR, PARTNERS, story, won_at_the_table_by
from tests.replay.support import SHORT, archived, exported, replay_as
from trickhall.api.ai.v1.advice_pb2 import ReviewRequest
from trickhall.api.ai.v1.advice_pb2_grpc import AdviceServiceStub
from trickhall.api.events.v1.events_pb2 import LogEntry
from trickhall.api.game.v1 import facts_pb2, match_pb2
from trickhall.api.replay.v1.admin_pb2 import RebuildRequest
from trickhall.api.replay.v1.admin_pb2_grpc import ReplayAdminServiceStub
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest, GetStateRequest
from trickhall.cli.main import main
from trickhall.client import Client
from trickhall.matches.results import summary_of
from trickhall.matches.state import states_of
from trickhall.runtime.tokens import Role
from trickhall.services.replay.formats import parquet, records, tables
from trickhall.services.replay.formats.output import open_output
from trickhall.services.replay.formats.transcript import match_of
from trickhall.services.replay.verification import first_difference
from trickhall.wire.events import UnreadableLog
from trickhall.wire.ids import new_id

LEAVING = (5, 1, "leave")


@pytest.fixture
def told(tmp_path, capsys):
    def told(record, *command):
        (tmp_path / "match.json").write_text(json.dumps(record))
        main([*command, str(tmp_path / "match.json")])
        return " ".join(capsys.readouterr().out.split())

    return told


def record_of(life):
    return records.record_for(match_of(life.log))


def test_commands_give_the_win_to_whoever_stayed(told):
    record = record_of(won_at_the_table_by(1, PAIR, LEAVING))

    verdict = "Won by Seat 0. Seat 1 left at deal 2, move 2, and so lost."
    assert told(record, "replay", "show").endswith(verdict)
    assert told(record, "replay", "show", "--at", "88").endswith(verdict)
    assert told(record, "replay", "list").endswith("places 1 2 seat 1 left")
    assert f"official result: Won by {record['players'][0][:23]}" in told(record, "check")


def test_a_partner_who_left_is_not_named_among_the_winners(told):
    lives = (story(PARTNERS, LEAVING, seed=seed) for seed in range(20))
    record = record_of(next(life for life in lives if life.result.places[3] == 1))

    assert "Won by Seat 3. Seat 1 left" in told(record, "replay", "show")


def test_a_match_that_does_not_count_says_why(told):
    called_off = record_of(story(PAIR, (0, 1, "doze")))
    voided = record_of(story(PAIR)) | {"voided": True, "void_reason": "unfair_play"}

    assert told(called_off, "replay", "show").endswith("not everyone came. Seat 1 never came.")
    assert told(called_off, "replay", "list").endswith("called off seat 1 never came")
    assert "voided the match for unfair play" in told(voided, "replay", "show")


def test_a_result_that_was_tampered_with_does_not_verify():
    life = won_at_the_table_by(1, PAIR, LEAVING)
    log = life.log
    log.commits[-1].events[-1].match_ended.outcomes[1].own_moves = 44

    assert "whoever leaves is last" in first_difference(record_of(life) | {"places": [2, 1]})
    assert "the places are" in first_difference(record_of(life) | {"outcomes": []})
    assert "but its log gives" in first_difference(records.record_for(match_of(log)), log)


async def test_a_review_has_only_the_moves_that_a_person_made(system, told):
    life = story(PAIR, (14, 1, "leave"))
    entry = LogEntry(ended=summary_of(life.state), log=life.log)
    entry.ended.setup.match_id = str(new_id())
    (match_id,) = await archived(system, [entry])
    advice = AdviceServiceStub(system.connect(system.token(Role.ANALYST)).channel)

    served = await advice.Review(ReviewRequest(match_id=match_id))
    from_file = json.loads(told(record_of(life), "review", "--json"))

    left = life.result.outcomes[1]
    theirs = [(each.deal, each.position) for each in served.decisions if each.seat == 1]
    assert theirs and max(theirs) < (left.deal, left.move)
    assert served.seats[0].decisions > 15
    assert [seat["decisions"] for seat in from_file["seats"]] == [s.decisions for s in served.seats]


async def test_a_match_stored_with_only_its_table_places_reads_as_it_was_rated(system):
    entry = past_match(SHORT, mode=match_pb2.MODE_MATCHMADE)
    table_places = list(entry.ended.table_places)
    winner = table_places.index(1)
    vacated = facts_pb2.SeatVacated(seat=winner, absence=facts_pb2.ABSENCE_TIMED_OUT)
    entry.log.commits[-2].events.add(seat_vacated=vacated)
    entry.log.commits[-1].actor = match_pb2.ACTOR_BOT
    entry.ended.absent_seats.append(winner)
    for holder in (entry.ended, entry.log.commits[-1].events[-1].match_ended):
        for field in ("table_places", "outcomes", "reason", "policy"):
            holder.ClearField(field)
    (match_id,) = await archived(system, [entry])

    replay = replay_as(system)
    match = (await replay.GetMatch(GetMatchRequest(match_id=match_id, with_log=True))).match
    shown = (await replay.GetState(GetStateRequest(match_id=match_id))).step.update.view.result

    for result in (match.summary, match.log.commits[-1].events[-1].match_ended, shown):
        assert (result.places, result.table_places) == (table_places[::-1], table_places)
        assert (result.policy, result.outcomes[winner].fate) == (1, match_pb2.FATE_LEFT)
    assert first_difference(records.record_for(match), match.log) is None


def test_a_parquet_export_without_the_optional_columns_opens(tmp_path):
    with open_output(tmp_path, "parquet", {}, overwrite=False) as output:
        output.write([match_of(story(PAIR).log)], "")
    matches = tmp_path / "matches.parquet"
    pq.write_table(pq.read_table(matches).drop_columns(list(tables.OPTIONAL)), matches)

    (record,) = parquet.read_records(tmp_path)

    assert first_difference(record) is None


async def test_a_deleted_players_rated_matches_share_a_number_through_a_rebuild(system):
    stayer, replay = str(new_id()), replay_as(system)

    def played(*people, mode=match_pb2.MODE_MATCHMADE):
        return past_match(SHORT, people, mode=mode)

    async with Client(system.address) as client:
        await client.sign_in_as_guest()
        gone = client.player_id
        private = played(gone, stayer, mode=match_pb2.MODE_PRIVATE)
        await archived(system, [private, played(stayer, gone), played(gone, stayer)])
        await client.delete_account()

    async def is_forgotten():
        return not await exported(replay, player_id=gone)

    await eventually(is_forgotten)
    await archived(system, [played(gone, stayer)])
    before = await exported(replay, player_id=stayer)
    operator = system.connect(system.token(Role.OPERATOR)).channel
    await ReplayAdminServiceStub(operator).Rebuild(RebuildRequest())

    for matches in (before, await exported(replay, player_id=stayer)):
        alias = matches[1].sequence * 4 + 1
        assert [m.former_players for m in matches] == [[], [0, alias], [alias, 0], [alias, 0]]


@pytest.mark.parametrize("news", ["rules version", "house rule", "ending", "absence"])
def test_a_log_with_something_unknown_is_never_judged(news):
    commits = story(PAIR, LEAVING, (6, 0, "leave")).log.commits
    opened = commits[0].events[0].match_opened
    match news:
        case "rules version":
            opened.rules_version = 2
        case "house rule":
            opened.setup.rules.MergeFromString(b"\xf8\x07\x01")
        case "ending":
            commits[-1].events[-1].match_ended.ending = 9
        case "absence":
            commits[-3].events[0].seat_vacated.absence = 9

    with pytest.raises(UnreadableLog):
        list(states_of(commits))
