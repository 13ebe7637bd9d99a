"""The parts of the lobby that its servicers share."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from .accounts.accounts import Accounts
from .accounts.signing import PlayerKeys
from .daily.wiring import Daily
from .limits import Limits
from .moderation.rulings import Rulings
from .players.players import Players
from .players.removals import Removals
from .queue.bookings import Bookings
from .rooms.rooms import Rooms
from .seating.matches import Matches
from .seating.timed_seats import TimedSeats
from .social.contacts import Contacts
from .social.invitations import Invitations
from .streams import Streams
from .tournaments.tournaments import Tournaments


@dataclass(frozen=True)
class Lobby:
    limits: Limits
    keys: PlayerKeys
    players: Players
    accounts: Accounts
    removals: Removals
    rulings: Rulings
    contacts: Contacts
    invitations: Invitations
    rooms: Rooms
    bookings: Bookings
    matches: Matches
    daily: Daily
    timed_seats: TimedSeats
    streams: Streams
    tournaments: Tournaments
    hear_of_ended_matches: Callable[[], Awaitable[None]]
    """Players see their match end a moment before the feed tells us. This closes that gap."""
