"""Races between moves, clocks, leaving and outages, as inputs in a chosen order."""

import pytest

from tests.matches.lives import setup_of
from tests.table.match.bench import WAITS, Bench
from tests.table.wire_level import dealt
from trickhall.api.game.v1 import match_pb2
from trickhall.rules import Game, Rules, legal_moves, parse_move
from trickhall.services.table.match import signals
from trickhall.wire.refusal import try_again

PAIR = Rules(Game.TRICK_CALL, 2)
TURN = 20
DEBERC = Rules(Game.DEBERC, 2)


def deal_with(card):
    """Hearts are turned up, and seat 1 has this card."""
    hands = "AH KH QD JD 9C 8C", f"{card} AS KS QC JC TC"
    return dealt(*hands, upcard="TH", draws=("AD KD 7S", "AC KC 7C"), bottom="8S")


def seated(rules=PAIR, mode=match_pb2.MODE_PRIVATE, deals=None, **options):
    """Each seat has a stream, named by its number."""
    deals = [dealt("AH", "JC")] if deals is None else deals
    bench = Bench(setup_of(rules, range(rules.seats), mode), deals, **options)
    for seat in range(rules.seats):
        bench.attach(seat, seat)
    return bench


@pytest.mark.parametrize("way", ["stream", "call"])
def test_nobody_hears_of_a_move_until_it_is_stored_and_then_its_maker_does_once(way):
    bench = seated()
    bench.is_storing, link = False, 0 if way == "stream" else "call"
    heard = len(bench.heard[1])

    bench.send(0, 1, "bid 1") if way == "stream" else bench.attach("call", 0, "act", (1, "bid 1"))
    assert (bench.answers(link), len(bench.heard[1])) == ([], heard)
    bench.store()

    assert (bench.answers(link), len(bench.heard[1])) == ([2], heard + 1)
    assert bench.closed == ({} if way == "stream" else {"call": None})


def test_a_command_repeated_while_it_is_in_flight_takes_effect_once():
    bench = seated()
    bench.is_storing = False
    bench.send(0, 1, "bid 1", "mine")
    bench.attach("again", 0, "act", (1, "bid 1", "mine"))
    bench.attach("reused", 0, "act", (1, "bid 0", "mine"))
    bench.attach("other", 0, "act", (1, "bid 1", "another"))
    bench.store()

    answers = [bench.answers(link) for link in (0, "again", "reused", "other")]
    assert answers == [[2], [2], ["COMMAND_ID_REUSED"], ["STALE_TURN"]]
    assert (bench.actors, bench.appending) == (["person"], None)


@pytest.mark.parametrize("landed", [True, False])
def test_a_commit_of_unknown_fate_is_settled_by_the_retry(landed):
    bench = seated()
    bench.is_storing = False
    bench.send(0, 1, "bid 1", "mine")
    bench.bodies += [bench.appending.body] * landed
    bench.feed(signals.Evicted(try_again("unknown")))
    assert (bench.answers(0), bench.closed, bench.is_dropped) == (
        [],
        dict.fromkeys((0, 1), "TRY_AGAIN"),
        True,
    )

    bench.is_storing = True
    bench.load()
    bench.attach("back", 0, "play", (1, "bid 1", "mine"), after_version=1)

    assert (bench.answers("back"), bench.actors) == ([2], ["person"])


def test_a_move_that_comes_before_the_tick_beats_its_timeout():
    bench = seated()
    bench.wait(TURN - 0.25)
    bench.now += 5
    bench.send(0, 1, "bid 0")
    bench.wait(0.25)

    assert (bench.answers(0), bench.actors) == ([2], ["person"])


def test_a_move_that_comes_while_its_timeout_is_being_stored_is_stale():
    bench = seated()
    bench.is_storing = False
    bench.wait(TURN)
    bench.send(0, 1, "bid 0")
    bench.store()

    assert (bench.answers(0), bench.actors) == (["STALE_TURN"], ["timeout"])


def test_after_two_timeouts_a_bot_holds_the_seat_until_its_player_returns():
    bench = seated()
    bench.wait(TURN)
    bench.send(1, 2, "bid 1")
    bench.wait(TURN)
    bench.send(1, 4, "JC")
    bench.send(1, 5, "bid 0")
    assert (bench.state.absent, bench.question.seat, bench.machine.clock.deadline) == ({0}, 0, None)

    bench.answer_for_bot("bid 0")
    bench.attach("back", 0, "reclaim")

    assert bench.actors == ["timeout", "person", "timeout", "person", "person", "bot"]
    assert (bench.state.absent, bench.closed) == (set(), {"back": None})


def test_a_move_between_two_timeouts_keeps_the_seat():
    bench = seated()
    bench.wait(TURN)
    bench.send(1, 2, "bid 1")
    bench.send(0, 3, "AH")
    bench.send(1, 4, "JC")
    bench.send(1, 5, "bid 0")
    bench.wait(TURN)

    assert bench.actors == ["timeout", *["person"] * 4, "timeout"]
    assert not bench.state.absent


def test_whoever_has_seen_their_cards_has_come_and_loses_by_staying_away():
    bench = Bench(setup_of(PAIR, [0, 1]))
    bench.attach(0, 0)
    bench.attach("look", 1, "look")
    while not bench.state.attendance.gone:
        if legal := legal_moves(bench.state.game, 0):
            bench.send(0, bench.state.turn_id, str(legal[0]))
        bench.wait(1)

    bench.attach("taking the win", 0, "leave")

    result = bench.heard[0][-1].update.view.result
    fates = [outcome.fate for outcome in result.outcomes]
    assert (result.places, fates) == ([1, 2], [match_pb2.FATE_FINISHED, match_pb2.FATE_LEFT])


def test_a_person_who_returns_while_the_bot_thinks_gets_the_turn():
    bench = seated()
    bench.attach("leave", 0, "leave")
    late = signals.BotAnswered(1, parse_move("bid 0"), match_pb2.ACTOR_BOT)
    bench.attach("back", 0, "reclaim")
    bench.feed(late)

    assert (bench.question, bench.actors) == (None, [])


def test_leaving_and_returning_buys_no_time():
    bench = seated()
    for number in range(3):
        bench.wait(5)
        bench.attach(("leave", number), 0, "leave")
        bench.attach(("back", number), 0, "reclaim")
    bench.wait(4.75)
    assert bench.actors == []

    bench.wait(0.25)

    assert bench.actors == ["timeout"]


def test_an_outage_times_nobody_out_and_the_turn_then_begins_afresh():
    bench = seated()
    bench.wait(10 * TURN, healthy=False)
    bench.feed(signals.Recovered())
    assert bench.heard[1][-1].update.view.turn.deadline_in_ms == TURN * 1000

    bench.wait(TURN - 0.25)
    assert bench.actors == []
    bench.wait(0.25)
    assert bench.actors == ["timeout"]


def test_a_turn_waits_for_a_link_that_lags_but_not_for_another_seats():
    bench = seated()
    bench.wait(2 * TURN, lagging=[0])
    assert bench.actors == []

    bench.wait(0.25, lagging=[1])

    assert bench.actors == ["timeout"]


def test_a_player_who_is_cut_off_gets_the_grace_although_an_old_tab_is_still_open():
    bench = seated()
    bench.attach("old tab", 0)
    bench.wait(TURN - 1)
    bench.feed(signals.Detached(0, cut_off=True))
    bench.attach("a passing call", 0, "look")

    bench.wait(30 + TURN - 0.25)
    assert bench.actors == []
    bench.wait(0.25)
    assert bench.actors == ["timeout"]


def test_a_move_by_a_call_leaves_a_stream_that_was_cut_its_time_to_come_back():
    bench = seated()
    bench.wait(5)
    bench.load()
    bench.attach("back", 1)
    bench.attach("call", 0, "act", (1, "bid 1"))
    bench.send("back", 2, "bid 1")
    bench.wait(TURN + 1)

    assert bench.actors == ["person", "person"]


def test_an_outage_uses_up_none_of_the_time_to_come():
    bench = Bench(setup_of(PAIR, [0, 1]))
    bench.attach(0, 0)
    bench.wait(29)
    bench.wait(100, healthy=False)
    bench.feed(signals.Recovered())

    bench.wait(29.75)
    assert not bench.state.ending
    bench.wait(0.25)
    assert bench.heard[0][-1].update.view.result.reason == match_pb2.END_REASON_NOT_JOINED


def test_someone_who_came_to_an_earlier_owner_has_time_to_find_the_next():
    bench = seated(mode=match_pb2.MODE_MATCHMADE, deals=())
    bench.wait(5)
    bench.load()
    bench.attach("back", 0)
    bench.send("back", 1, bench.heard["back"][0].update.view.turn.legal[0])

    bench.wait(30 + TURN - 0.25)

    assert (bench.actors, bench.state.ending) == (["person"], 0)


@pytest.mark.parametrize("outage", ["database", "new owner"])
def test_an_outage_uses_up_none_of_the_time_to_come_back(outage):
    bench = seated(mode=match_pb2.MODE_MATCHMADE, deals=())
    bench.wait(TURN)
    bench.send(1, 2, bench.heard[1][-1].update.view.turn.legal[0])
    bench.wait(TURN)
    assert bench.state.absent == {0}
    bench.wait(100, healthy=False)
    bench.feed(signals.Recovered()) if outage == "database" else bench.load()

    bench.wait(59.75)
    assert not bench.state.attendance.gone
    bench.wait(0.25)
    assert bench.state.attendance.gone == {0}


def test_a_deserted_match_stands_still_until_someone_returns():
    bench = seated(mode=match_pb2.MODE_MATCHMADE, deals=())
    bench.wait(4 * TURN + 30)
    assert (bench.state.absent, bench.question, bench.actors) == ({0, 1}, None, ["timeout"] * 4)

    bench.attach("back", 0, "reclaim")

    assert bench.question.seat == 1


def test_a_solo_match_has_no_clock_and_leaves_memory_only_when_nobody_is_there():
    bench = Bench(setup_of(PAIR, [0], match_pb2.MODE_SOLO))
    bench.attach(0, 0)
    bench.wait(300)
    assert (bench.actors, bench.is_dropped) == ([], False)
    assert sum(response.HasField("heartbeat") for response in bench.heard[0]) == 29

    bench.feed(signals.Detached(0))
    bench.wait(60.25)

    assert bench.is_dropped


def test_a_match_that_has_ended_answers_every_caller_who_shared_its_loading():
    bench = seated()
    bench.send(0, 1, "bid 1", "mine")
    bench.attach("abort", None, "abort")
    bench.load()

    bench.attach("retry", 0, "act", (1, "bid 1", "mine"))
    bench.attach("late", 1, "act", (2, "bid 1"))
    bench.attach("look", 1, "watch")

    assert (bench.answers("retry"), bench.answers("late")) == ([2], ["MATCH_OVER"])
    assert bench.heard["look"][0].update.view.HasField("result")
    assert bench.closed == dict.fromkeys([0, 1, "abort", "retry", "late", "look"])


def test_a_kept_seven_and_one_that_nobody_holds_look_the_same_at_the_same_time():
    def seen_by_the_declarer(seventh_card):
        bench = seated(DEBERC, deals=[deal_with(seventh_card)], moves=["take"])
        bench.wait(1)
        bench.send(1, 2, "keep", "mine")
        bench.attach("again", 1, "act", (2, "keep", "mine"))
        bench.wait(1.75)
        assert (bench.state.version, bench.alarm) == (2, 3)
        bench.wait(0.25)
        return bench.heard[0], bench.answers(1), bench.answers("again")

    kept, *confirmations = seen_by_the_declarer("7H")
    unheld, *refusals = seen_by_the_declarer("7D")

    assert kept == unheld
    assert kept[-1].update.version == 3
    assert (confirmations, refusals) == ([[3], [3]], [["NOT_YOUR_TURN"], ["NOT_YOUR_TURN"]])


def test_a_held_answer_that_is_repeated_after_leaving_for_good_is_confirmed():
    bench = seated(DEBERC, match_pb2.MODE_MATCHMADE, [deal_with("7H")], moves=["take"])
    bench.send(1, 2, "keep", "mine")
    bench.attach("leaving", 1, "leave")

    bench.attach("again", 1, "act", (2, "keep", "mine"))
    bench.wait(3)

    assert bench.answers("again") == [4]


@pytest.mark.parametrize("seconds", [1, 10], ids=["on time", "late"])
def test_a_bot_makes_its_own_choice_about_the_seven(seconds):
    bench = Bench(setup_of(DEBERC, [0], match_pb2.MODE_SOLO), [deal_with("7H")], ["take"])
    bench.attach(0, 0)
    if seconds > bench.alarm:
        bench.ring()
    bench.wait(seconds - bench.now)

    bench.answer_for_bot("keep")
    bench.ring()

    assert (bench.actors, bench.now) == (["operator", "bot"], max(seconds, 3))
    assert bench.state.game.deal.swapper is None


def test_leaving_with_the_seven_does_not_lengthen_its_window():
    bench = seated(DEBERC, deals=[deal_with("7H")], moves=["take"])
    bench.attach("leaving", 1, "leave")

    bench.ring()

    assert bench.actors == ["operator", "fallback"]


def test_the_end_of_a_secret_turn_runs_out_no_other_time():
    """Nothing has shown by then that the database still takes moves."""
    setup = setup_of(DEBERC, [0, 1], match_pb2.MODE_PRIVATE)
    setup.settings.seven_window.FromSeconds(TURN + 5)
    bench = Bench(setup, [deal_with("7H")], ["take"])
    for seat in (0, 1):
        bench.attach(seat, seat)
    bench.send(1, 2, "swap")

    bench.ring()

    assert bench.actors == ["operator", "person"]


def test_while_browsers_cannot_come_in_only_those_who_are_connected_lose_time():
    bench = seated(mode=match_pb2.MODE_MATCHMADE, deals=())
    shut_at = bench.now

    def wait(seconds):
        bench.now += seconds
        bench.feed(signals.Ticked(bench.now, (), shut_at))

    wait(TURN)
    bench.feed(signals.Detached(1))
    wait(10 * TURN)
    assert bench.actors == ["timeout"]

    bench.feed(signals.Recovered())
    bench.wait(TURN - 0.25)
    assert bench.actors == ["timeout"]
    bench.wait(0.25)
    assert bench.actors == ["timeout"] * 2


def test_while_browsers_cannot_come_in_nobody_fails_to_come():
    bench = Bench(setup_of(PAIR, range(2), match_pb2.MODE_MATCHMADE), ())
    bench.attach(1, 1)
    shut_at, bench.now = bench.now, bench.now + 300

    bench.feed(signals.Ticked(bench.now, (), shut_at))
    assert not bench.state.ending
    bench.feed(signals.Ticked(bench.now, (), bench.now))
    assert bench.state.last.result.reason == match_pb2.END_REASON_NOT_JOINED


@pytest.mark.parametrize("lobby_back_at", [25, 49, 200])
def test_someone_who_may_not_know_their_seat_has_a_whole_grace_once_the_lobby_is_back(
    lobby_back_at,
):
    bench = Bench(setup_of(PAIR, range(2), match_pb2.MODE_PRIVATE), [dealt("AH", "JC")])

    bench.wait(lobby_back_at + WAITS.reconnect_grace - 0.25, lobby_away_until=lobby_back_at)
    assert bench.actors == []

    bench.wait(WAITS.reconnect_grace + TURN, lobby_away_until=lobby_back_at)
    assert bench.actors[:1] == ["timeout"]


def test_someone_who_comes_once_the_lobby_is_back_has_one_turn():
    bench = Bench(setup_of(PAIR, range(2), match_pb2.MODE_PRIVATE), [dealt("AH", "JC")])
    bench.wait(60, lobby_away_until=60)

    bench.attach(0, 0)
    bench.wait(TURN - 0.25, lobby_away_until=60)
    assert bench.actors == []
    bench.wait(0.25, lobby_away_until=60)
    assert bench.actors == ["timeout"]


def test_someone_who_has_played_gains_no_time_while_the_lobby_is_away():
    bench = seated()
    for seat in (0, 1):
        bench.send(seat, bench.state.turn_id, "bid 1")
    bench.feed(signals.Detached(0))

    bench.wait(TURN, lobby_away_until=TURN)

    assert bench.actors == ["person", "person", "timeout"]
