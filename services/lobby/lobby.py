"""The parts of the lobby that its servicers share."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from .accounts.accounts import Accounts
from .contacts import Contacts
from .invitations import Invitations
from .limits import Limits
from .matches import Matches
from .players import Players
from .rooms import Rooms
from .signing import PlayerKeys
from .standing import Standing
from .streams import Streams
from .tickets import Tickets
from .timed_seats import TimedSeats


@dataclass(frozen=True)
class Lobby:
    limits: Limits
    keys: PlayerKeys
    players: Players
    accounts: Accounts
    standing: Standing
    contacts: Contacts
    invitations: Invitations
    rooms: Rooms
    tickets: Tickets
    matches: Matches
    timed_seats: TimedSeats
    streams: Streams
    hear_of_ended_matches: Callable[[], Awaitable[None]]
    """Players see their match end a moment before the feed tells us. This closes that gap."""
