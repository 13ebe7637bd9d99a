"""What happens at the table, in sentences."""

from collections.abc import Iterator

from rich.text import Text

from trickhall.api.game.v1 import facts_pb2, game_pb2, match_pb2
from trickhall.api.table.v1.view_pb2 import TableEvent, Update
from trickhall.cli.accounts import account_told, remark_told
from trickhall.cli.results import remarks, why_no_result, winners_named
from trickhall.games.state import RunCall
from trickhall.rules import Outcome, Rules, cards_in
from trickhall.wire import values
from trickhall.wire.accounts import decode_account, decode_remarks
from trickhall.wire.words import result_in_words

from .cards import card_text, cards_text, rank_name, suit_text
from .position import Position

_PLACES = ("first", "second", "third", "fourth")
_ABSENCES = {
    facts_pb2.ABSENCE_LEFT: "left",
    facts_pb2.ABSENCE_TIMED_OUT: "ran out of time again",
    facts_pb2.ABSENCE_STALLED: "came back three times and never moved",
    facts_pb2.ABSENCE_STAYED_AWAY: "did not come back in time",
}


def narrate(update: Update, position: Position, *, every_card: bool) -> Iterator[Text]:
    """`position` follows the update. Without `every_card`, plain card plays are left to the eye."""
    timed_out = update.actor == match_pb2.ACTOR_TIMEOUT
    for index, event in enumerate(update.events):
        played = event.card_played
        is_plain = event.HasField("card_played") and not (played.bella or played.run_call.kind)
        is_late = timed_out and index == 0
        if event.HasField("deal_scored"):
            yield from deal_told(event.deal_scored, position)
        elif (every_card or is_late or not is_plain) and (sentence := _sentence(event, position)):
            # Who held the seven stays secret, so that window's end names no latecomer.
            is_late &= not event.HasField("play_began")
            yield sentence + Text(" (Time ran out.)", "yellow") if is_late else sentence


def house_rules(rules: Rules) -> Iterator[Text]:
    """Every house rule that matters at this table, with the unusual ones marked."""
    for option in rules.terms.options:
        if rules.seats in option.seats:
            value = getattr(rules, option.name)
            line = Text(f"{option.title}: {option.choices[value]}.")
            if value != option.default:
                line.append(f" (Usually: {option.choices[option.default]}.)", "yellow")
            yield line


def run_name(call: RunCall) -> str:
    kind = "tierce" if call.value == min(values.RUN_KINDS) else "poltinnik"
    return f"{kind} to the {rank_name(call.top_rank)}"


def verdict(position: Position) -> Text:
    """How the match ended."""
    stated, names = result_in_words(position.view.result), position.names
    places, style = stated["places"], "bold"
    if places:
        winners = winners_named(position.rules, places, names)
        sentence = f"{' and '.join(winners)} {'won' if len(winners) == 1 else 'shared the win'}"
        place = 0 if position.seat is None else places[position.seat]
        yours = f" You came {_PLACES[place - 1]}." if place and position.rules.sides > 2 else ""
        ending = f"Match over. {sentence}.{yours}"
        if place == 1:
            ending, style = f"Match over. {sentence}!", "bold green"
    else:
        ending = why_no_result(stated)
    return Text(" ".join([ending, *remarks(stated, names)]), style)


def _sentence(event: TableEvent, position: Position) -> Text | None:
    names = position.names
    match event.WhichOneof("kind"):
        case "cards_dealt":
            dealt = event.cards_dealt
            text = Text.assemble((f"{position.deal_title(dealt.number)}.", "bold cyan"))
            text.append(f" {names[dealt.dealer]} dealt")
            if dealt.upcard:
                text += Text.assemble(" and turned up ", card_text(dealt.upcard - 1))
            return text + "."
        case "bid_made":
            return Text(f"{names[event.bid_made.seat]} bid {event.bid_made.bid}.")
        case "passed":
            return Text(f"{names[event.passed.seat]} passed.")
        case "trump_chosen":
            chosen = event.trump_chosen
            return Text.assemble(
                f"{names[chosen.seat]} made ", suit_text(chosen.suit - 1), " trump."
            )
        case "cards_drawn" if event.cards_drawn.HasField("exchanged_with"):
            return Text(f"{names[event.cards_drawn.exchanged_with]} got the upcard.")
        case "seven_swapped":
            return Text(f"{names[event.seven_swapped.seat]} swapped the seven for the upcard.")
        case "card_played":
            return _card_played(event.card_played, position)
        case "trick_won":
            trick = values.decode_trick(event.trick_won)
            return Text.assemble(f"{names[trick.winner]} took ", cards_text(trick.cards), ".")
        case "runs_shown":
            shown = values.decode_shown_runs(event.runs_shown)
            runs = Text(" and ").join(cards_text(cards_in(run)) for run in shown.runs)
            lost = [f" {remark_told(each, names)}" for each in decode_remarks(event.runs_shown)]
            return Text.assemble(
                f"{names[shown.seat]} showed ", runs, f" for {shown.points}.", *lost
            )
        case "deberc_shown":
            run = cards_text(cards_in(values.decode_cards(event.deberc_shown.run)))
            return Text.assemble(f"{names[event.deberc_shown.seat]} showed ", run, ". Deberc!")
        case "seat_vacated":
            vacated = event.seat_vacated
            if why := _ABSENCES.get(vacated.absence):
                held = "holds the seat" + " for good" * vacated.for_good
                return Text(f"{names[vacated.seat]} {why}, so a bot {held}.", "yellow")
        case "seat_reclaimed":
            return Text(f"{names[event.seat_reclaimed.seat]} came back.", "green")
    return None


def _card_played(played: facts_pb2.CardPlayed, position: Position) -> Text:
    text = Text.assemble(f"{position.names[played.seat]} played ", card_text(played.card - 1))
    calls = (
        [f"a {run_name(values.decode_run_call(played.run_call))}"] if played.run_call.kind else []
    )
    calls += ["bella"] * played.bella
    if calls:
        text += Text.assemble(" and called ", (" and ".join(calls), "bold magenta"))
    return text + "."


def deal_told(scored: game_pb2.ScoreLine, position: Position) -> list[Text]:
    """Each side's change of total, what that was made of, and anything surprising."""
    line, account = values.decode_score_line(scored), decode_account(scored)
    told = list(account_told(position.rules, line, account, position.names))
    if line.outcome is not Outcome.VOID:
        sides = zip(position.side_names, line.seats, strict=False)
        changes = [f"{name} {score.change:+}" + " (ski)" * score.ski for name, score in sides]
        told.insert(0, f"Scores: {', '.join(changes)}.")
    return [Text("  " * bool(index) + words, "cyan") for index, words in enumerate(told)]
