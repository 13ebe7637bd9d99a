"""The guided first match of each game, which anyone may play on the same deals."""

from uuid import UUID

from trickhall.api.game.v1 import match_pb2 as pb
from trickhall.api.table.v1.internal_pb2 import StartMatchRequest
from trickhall.games.interface import Guided, modules_named
from trickhall.rules import Game
from trickhall.rules.records.parsing import parse_record
from trickhall.wire.events import encode_dealt_cards
from trickhall.wire.ids import new_id
from trickhall.wire.setup import checked_setup
from trickhall.wire.values import encode_rules

from .matches import Match

_GUIDED: dict[Game, Guided] = modules_named("guided")


def guided_match(
    game: Game, player_id: UUID, settings: pb.TableSettings
) -> tuple[Match, StartMatchRequest]:
    start, deals = parse_record(_GUIDED[game].RECORD)
    bots = [pb.Occupant(bot=pb.BOT_LEVEL_NORMAL)] * (start.rules.seats - 1)
    setup = checked_setup(
        pb.MatchSetup(
            match_id=str(new_id()),
            rules=encode_rules(start.rules),
            settings=settings,
            mode=pb.MODE_SOLO,
            seats=[pb.Occupant(player_id=str(player_id)), *bots],
            first_dealer=start.deal.dealer,
            contest=pb.Contest(kind=pb.CONTEST_KIND_GUIDED),
        )
    )
    setup.staged_deals = len(deals)
    cards = [encode_dealt_cards(deal.cards) for deal in deals]
    return Match(setup), StartMatchRequest(staged_deals=cards)
