"""Wires the lobby together."""

from trickhall.api.lobby.v1 import (
    account_pb2,
    accounts_feed_pb2,
    admin_pb2,
    challenge_pb2,
    daily_admin_pb2,
    daily_pb2,
    devices_pb2,
    internal_pb2,
    matchmaking_pb2,
    play_pb2,
    profile_pb2,
    restore_pb2,
    room_pb2,
    seating_pb2,
    sign_in_pb2,
    social_pb2,
    ways_in_pb2,
)
from trickhall.api.ranking.v1.internal_pb2_grpc import RankingInternalServiceStub
from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceStub
from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.chores import every
from trickhall.runtime.database import patiently
from trickhall.runtime.feeds import RESULTS_FEED
from trickhall.runtime.following import follow_matches
from trickhall.runtime.host import Host
from trickhall.runtime.limits import LimitSettings
from trickhall.runtime.secrets import PLAYER_KEY
from trickhall.runtime.settings import DatabaseSettings, PeerSettings
from trickhall.runtime.tokens import Role

from .accounts.signing import FolderKey, PlayerKeys
from .accounts.wiring import make_accounts
from .changes import Changes
from .daily.wiring import start_daily
from .feed import AccountsFeed
from .limits import Limits
from .lobby import Lobby
from .moderation.rulings import Rulings
from .moderation.wiring import start_moderation
from .players.players import Players
from .players.removals import Removals
from .players.upkeep import start_upkeep
from .queue.bookings import Bookings
from .queue.matchmaker import Matchmaker
from .queue.skills import Skills
from .rooms.rooms import Rooms
from .seating.endings import EndedMatches
from .seating.evictions import Evictions
from .seating.matches import Matches
from .seating.timed_seats import TimedSeats
from .servicers.accounts import AccountServicer
from .servicers.admin import AdminServicer
from .servicers.challenges import ChallengeServicer
from .servicers.daily import DailyAdminServicer, DailyServicer
from .servicers.devices import DeviceServicer
from .servicers.internal import InternalServicer
from .servicers.matchmaking import MatchmakingServicer
from .servicers.play import PlayServicer
from .servicers.profiles import ProfileServicer
from .servicers.restore import RestoreServicer
from .servicers.rooms import RoomServicer
from .servicers.seating import SeatingServicer
from .servicers.sign_in import SignInServicer
from .servicers.social import SocialServicer
from .servicers.ways_in import WaysInServicer
from .settings import LobbySettings
from .social.contacts import Contacts
from .social.invitations import Invitations
from .social.presence import Presence
from .streams import Streams
from .tournaments.tournaments import Tournaments
from .tournaments.wiring import start_tournaments


async def start(host: Host) -> None:
    settings = LobbySettings.load()
    folder_key = host.read_secret(PLAYER_KEY, FolderKey)
    pool = await host.database("lobby")
    keys = PlayerKeys(folder_key, pool, host.verifier)
    await patiently(keys.catch_up)
    feed = AccountsFeed(pool, await host.feed_bus())
    results = await follow_matches(host, Role.LOBBY, RESULTS_FEED, EndedMatches(), pool)
    changes = Changes(DatabaseSettings.load().database_url.get_secret_value())
    presence = Presence(pool)
    limits = Limits(LimitSettings.load(), ProxySettings.load())
    players = Players(pool, limits)
    accounts = make_accounts(settings, pool, feed, keys, players, limits)
    table = TableInternalServiceStub(host.connect("table", Role.LOBBY))
    matches = Matches(pool, table, keys)
    timed_seats = TimedSeats(pool, table, results.wait_until_current)
    rooms = Rooms(pool, settings.room_idle_seconds)
    bookings = Bookings(pool, matches, settings.queue_bots_seconds)
    ranking = None
    if "ranking" in host.services or PeerSettings.load().ranking_address:
        ranking = RankingInternalServiceStub(host.connect("ranking", Role.LOBBY))
    lobby = Lobby(
        limits=limits,
        keys=keys,
        players=players,
        accounts=accounts,
        removals=Removals(feed, rooms, bookings),
        rulings=Rulings(pool),
        contacts=Contacts(pool, feed),
        invitations=Invitations(pool),
        rooms=rooms,
        bookings=bookings,
        matches=matches,
        daily=await start_daily(host, pool, matches),
        timed_seats=timed_seats,
        streams=Streams(changes, presence, players),
        tournaments=Tournaments(pool),
        hear_of_ended_matches=results.wait_until_current,
    )

    host.cleanup.callback(accounts.credentials.passwords.close)
    host.cleanup.push_async_callback(presence.resign)
    # So that a browser needs one socket for table, and one for all the rest.
    host.pass_on("voice")
    host.spawn(feed.publisher.run)
    host.spawn(every(0.1, changes.listen))
    host.spawn(every(0.25, presence.save))
    host.spawn(every(0.25, Matchmaker(pool, matches, settings.queue_bots_seconds).seat_and_start))
    host.spawn(every(1, keys.catch_up))
    host.spawn(every(1, matches.start_forgotten))
    host.spawn(every(1, Evictions(pool, timed_seats).carry_out))
    host.spawn(every(15, matches.forget_ended))
    host.spawn(every(15, bookings.drop_unattended))
    host.spawn(every(600, accounts.clear_out))
    host.spawn(every(min(15, settings.room_idle_seconds / 2), rooms.close_idle))

    await start_tournaments(host, lobby, pool)
    account_servicer = AccountServicer(lobby)
    await start_upkeep(host, lobby, pool, feed, account_servicer.export_account)
    bench = await start_moderation(host, lobby, pool, feed)

    for contract, servicer in (
        (account_pb2, account_servicer),
        (sign_in_pb2, SignInServicer(lobby)),
        (ways_in_pb2, WaysInServicer(lobby)),
        (devices_pb2, DeviceServicer(lobby)),
        (profile_pb2, ProfileServicer(players, limits)),
        (play_pb2, PlayServicer(lobby)),
        (daily_pb2, DailyServicer(lobby)),
        (daily_admin_pb2, DailyAdminServicer(lobby.daily.rebuild)),
        (challenge_pb2, ChallengeServicer(lobby)),
        (room_pb2, RoomServicer(lobby)),
        (matchmaking_pb2, MatchmakingServicer(lobby, Skills(ranking))),
        (social_pb2, SocialServicer(lobby)),
        (admin_pb2, AdminServicer(lobby, feed)),
        (restore_pb2, RestoreServicer(lobby.removals, bench, pool)),
        (internal_pb2, InternalServicer(lobby)),
        (seating_pb2, SeatingServicer(pool, changes)),
        (accounts_feed_pb2, feed),
    ):
        host.add_contract(contract, servicer)
