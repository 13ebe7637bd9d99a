"""Checks what a table is opened with, and fills in its defaults."""

import re
from collections.abc import Sequence

from trickhall.api.events.v1.events_pb2 import DealStarted
from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.api.table.v1.internal_pb2 import StartMatchRequest
from trickhall.rules import Card, DealtCards, Rules, RulesError, cards_in, deal_count
from trickhall.rules.engine import DEALING
from trickhall.rules.shuffle import Shuffle

from .events import decode_dealt_cards, decode_shuffle, format_for
from .ids import parse_id
from .refusal import bad_request
from .unknown import refuse_unknown
from .values import decode_rules, encode_rules

USUAL_TURN_MS = 20_000
MAX_STAGED_DEALS = 100
NO_RULES = "game must be"
"""How release 0.1's table begins its refusal of a `start_request` in a later format."""

_CONTEST_NAME = re.compile(r"[A-Za-z0-9/_-]{0,80}")

# The least, default and greatest number of milliseconds.
DURATIONS = {
    "turn_clock": (100, USUAL_TURN_MS, 600_000),
    "seven_window": (10, 3_000, 30_000),
    "bot_pace": (0, 800, 10_000),
}


def checked_rules(rules: game_pb2.Rules) -> game_pb2.Rules:
    try:
        return encode_rules(decode_rules(rules))
    except RulesError as error:
        raise bad_request(f"rules: {error}") from None


def checked_settings(settings: match_pb2.TableSettings) -> match_pb2.TableSettings:
    refuse_unknown(settings, "settings")
    checked = match_pb2.TableSettings(allow_spectators=settings.allow_spectators)
    for name, (least, default, greatest) in DURATIONS.items():
        given = settings.HasField(name)  # type: ignore[arg-type]
        milliseconds = getattr(settings, name).ToMilliseconds() if given else default
        if not least <= milliseconds <= greatest:
            limits = f"{least / 1000:g} to {greatest / 1000:g} seconds"
            raise bad_request(f"settings.{name} must be from {limits}")
        getattr(checked, name).FromMilliseconds(milliseconds)
    return checked


def has_clock(setup: match_pb2.MatchSetup) -> bool:
    """Someone who plays only with bots keeps nobody waiting, unless it is in a tournament."""
    people = sum(bool(occupant.player_id) for occupant in setup.seats)
    return people > 1 or setup.contest.kind == match_pb2.CONTEST_KIND_TOURNAMENT


def secret_seconds(setup: match_pb2.MatchSetup) -> float:
    """How long a secret turn lasts at this table."""
    return setup.settings.seven_window.ToMilliseconds() / 1000


def checked_setup(setup: match_pb2.MatchSetup) -> match_pb2.MatchSetup:
    refuse_unknown(setup, "setup")
    checked = match_pb2.MatchSetup(
        match_id=str(parse_id(setup.match_id, "match_id")),
        rules=checked_rules(setup.rules),
        settings=checked_settings(setup.settings),
        mode=setup.mode,
        seats=[_checked_occupant(occupant) for occupant in setup.seats],
        first_dealer=setup.first_dealer if setup.HasField("first_dealer") else None,
    )
    people = [occupant.player_id for occupant in checked.seats if occupant.player_id]
    if len(checked.seats) != checked.rules.seats:
        raise bad_request(f"seats must list {checked.rules.seats} occupants")
    if not people or len(set(people)) < len(people):
        raise bad_request("seats must hold at least one person, and nobody twice")
    if checked.first_dealer >= checked.rules.seats:
        raise bad_request("first_dealer must be one of the seats")
    if not checked.mode:
        raise bad_request("mode must be set")
    if setup.HasField("contest"):
        checked.contest.CopyFrom(_checked_contest(setup))
    return checked


def start_request(setup: match_pb2.MatchSetup) -> StartMatchRequest:
    """One that a table which would overlook its contest or its house rules refuses."""
    request = StartMatchRequest(setup=setup)
    if format_for(setup) > 1:
        request.rules.CopyFrom(setup.rules)
        request.setup.ClearField("rules")
    return request


def checked_staged_deals(
    setup: match_pb2.MatchSetup, deals: Sequence[DealStarted]
) -> tuple[DealtCards, ...]:
    """Chosen deals, each of which must be one that a shuffle could have given."""
    if deals and (setup.mode == match_pb2.MODE_MATCHMADE or not setup.HasField("first_dealer")):
        raise bad_request("staged_deals need first_dealer, and a table that is not matchmade")
    rules = decode_rules(setup.rules)
    if len(deals) > (most := deal_count(rules) or MAX_STAGED_DEALS):
        raise bad_request(f"there may be {most} staged_deals at most")
    staged = []
    for number, deal in enumerate(deals):
        complete = all(all(held.cards) for held in (*deal.hands, *deal.draws))
        dealer = (setup.first_dealer + number) % rules.seats
        if not complete or not _could_be_dealt(rules, number, dealer, decode_dealt_cards(deal)):
            raise bad_request(f"staged_deals[{number}] is not a whole deal of this game")
        staged.append(decode_dealt_cards(deal))
    return tuple(staged)


def checked_seal(name: str) -> str:
    if not name or not _CONTEST_NAME.fullmatch(name):
        raise bad_request("a seal's name is 1 to 80 letters, digits, /, _ and -")
    return name


def checked_shuffles(
    setup: match_pb2.MatchSetup, shuffles: Sequence[match_pb2.Shuffle]
) -> tuple[Shuffle, ...]:
    if shuffles and not (setup.HasField("contest") and setup.HasField("first_dealer")):
        raise bad_request("shuffles need a contest and first_dealer")
    if len(shuffles) > MAX_STAGED_DEALS:
        raise bad_request(f"there may be {MAX_STAGED_DEALS} shuffles at most")
    try:
        return tuple(map(decode_shuffle, shuffles))
    except ValueError:
        raise bad_request("shuffles need a seed of 64 hex digits, and each suit once") from None


def completed_deal(rules: Rules, number: int, dealer: int, cards: DealtCards) -> DealtCards:
    """Fills in the draws and the bottom card, if they are missing, from the cards left over."""
    return DEALING[rules.game].hand_out(rules, number, dealer, _stacked_deck(rules, cards))


def _could_be_dealt(rules: Rules, number: int, dealer: int, cards: DealtCards) -> bool:
    is_whole = sorted(_stacked_deck(rules, cards)) == DEALING[rules.game].deck(rules)
    return is_whole and completed_deal(rules, number, dealer, cards) == cards


def _stacked_deck(rules: Rules, cards: DealtCards) -> list[Card]:
    """Puts the cards back in a deck in the order of dealing."""
    upcard = [] if cards.upcard is None else [cards.upcard]
    top = [card for hand in cards.hands for card in cards_in(hand)] + upcard
    top += [card for draw in cards.draws for card in cards_in(draw) if card != cards.upcard]
    bottom = [] if cards.bottom is None else [cards.bottom]
    unnamed = [card for card in DEALING[rules.game].deck(rules) if card not in top + bottom]
    return top + unnamed + bottom


def _checked_contest(setup: match_pb2.MatchSetup) -> match_pb2.Contest:
    contest = setup.contest
    if not contest.kind or setup.mode == match_pb2.MODE_MATCHMADE:
        raise bad_request("contest needs a kind, and a table that is not matchmade")
    if not all(map(_CONTEST_NAME.fullmatch, (contest.id, contest.seal))):
        raise bad_request("contest.id and contest.seal are up to 80 letters, digits, /, _ and -")
    if contest.seal and setup.settings.allow_spectators:
        raise bad_request("a match with contest.seal cannot allow spectators")
    return contest


def _checked_occupant(occupant: match_pb2.Occupant) -> match_pb2.Occupant:
    if occupant.HasField("bot"):
        return match_pb2.Occupant(bot=occupant.bot or match_pb2.BOT_LEVEL_NORMAL)
    return match_pb2.Occupant(player_id=str(parse_id(occupant.player_id, "seats.player_id")))
