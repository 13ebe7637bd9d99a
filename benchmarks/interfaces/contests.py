"""The daily contest, challenges and tournaments."""

from datetime import timedelta

from benchmarks.daily import fill
from harness.daily import pass_days
from harness.past_matches import past_match
from harness.system import eventually
from trickhall.api.game.v1.match_pb2 import BOT_LEVEL_EASY, MODE_SOLO
from trickhall.api.lobby.v1 import challenge_pb2, daily_pb2, tournament_pb2
from trickhall.services.lobby.daily.challenges import MOST_TRIES_SHOWN
from trickhall.services.lobby.servicers.challenges import MOST_LISTED
from trickhall.wire.values import GAMES, encode_rules

from .scene import LONG, NO_WAITING, SHORT, flags_of, unique
from .ways import Use

FIELD = 2000
GAME, OF_THE_GAME = GAMES[SHORT.game], ["--game", SHORT.game]


def rows():
    yield f"Daily contest: a place among {FIELD:,}", daily_place
    yield f"Daily contest: the week's list of {FIELD:,}", daily_week
    yield "Daily contest: enter", enter_daily
    yield "Challenge: send", send_challenge
    yield "Challenge: take up", take_challenge
    for sent, tries in ((1, 1), (MOST_LISTED, MOST_TRIES_SHOWN)):
        yield f"Challenge: list of {sent}, each tried by {tries}", challenges, sent, tries
    yield "Tournament: create", create_tournament
    yield "Tournament: list of 50", tournaments, 50
    for entrants in (8, 200):
        yield f"Tournament: standings of {entrants}", standings, entrants


async def daily_entrant(scene):
    """One of today's field, all of whom have finished."""
    player, sql = await scene.guest(), scene.system.sql
    await fill(scene.system, FIELD)
    await sql("lobby", "UPDATE daily_entries SET player_id = $1 WHERE number = 1", player.id)
    await sql("lobby", "UPDATE daily_days SET changes = 1 WHERE entrants > 0")
    await eventually(lambda: sql("lobby", "SELECT FROM daily_days WHERE scored = 1"))
    return player


async def daily_place(scene):
    player = await scene.once(daily_entrant)
    while True:
        yield Use(player, [daily_pb2.GetDailyRequest(game=GAME)], ["daily", *OF_THE_GAME])


async def daily_week(scene):
    player = await scene.once(daily_entrant)
    await pass_days(scene.system, 2)
    query = "SELECT day::text FROM daily_days WHERE revealed AND entrants > 0"
    ((day,),) = await eventually(lambda: scene.system.sql("lobby", query), 90)
    request = daily_pb2.GetDailyWeekRequest(game=GAME, day=day)
    while True:
        yield Use(player, [request], ["daily", "week", "--day", day, *OF_THE_GAME])


async def enter_daily(scene):
    request = daily_pb2.PlayDailyRequest(game=GAME, settings=NO_WAITING)
    while True:
        yield Use(await scene.guest(), [request], ["play", "--daily", "--pace=0", *OF_THE_GAME])


async def send_challenge(scene):
    player = await scene.guest()
    while True:
        (match_id,) = await scene.archive([_against_bots(player)])
        request = challenge_pb2.CreateChallengeRequest(match_id=match_id)
        yield Use(player, [request], ["challenge", "send", match_id])


async def take_challenge(scene):
    (code,) = await _sent(scene, await scene.guest(), 1)
    request = challenge_pb2.PlayChallengeRequest(code=code, settings=NO_WAITING)
    while True:
        yield Use(await scene.guest(), [request], ["play", "--pace=0", "--challenge", code])


async def challenges(scene, sent, tries):
    """Each try has gone just as the sender's match did."""
    player = await scene.guest()
    await scene.system.sql(
        "lobby",
        """INSERT INTO challenge_tries (challenge_id, player_id, match_id, summary)
           SELECT match_id, friend, gen_random_uuid(), summary
           FROM challenges, unnest($2::uuid[]) friend WHERE code = ANY($1)""",
        await _sent(scene, player, sent),
        [friend.id for friend in await scene.guests(tries)],
    )
    while True:
        yield Use(player, [challenge_pb2.ListChallengesRequest()], ["challenge", "list"])


async def create_tournament(scene):
    while True:
        yield Use(await scene.guest(), [_creation()], ["tournament", "new", *flags_of(SHORT)])


async def tournaments(scene, count):
    for organiser in await scene.guests(count):
        await scene.call(_creation(public=True), organiser)
    player = await scene.guest()
    while True:
        yield Use(player, [tournament_pb2.ListTournamentsRequest()], ["tournament", "list"])


async def standings(scene, entrants):
    """In the pause after a first round, which is cut short."""
    players = organiser, *_ = await scene.guests(entrants)
    code = (await scene.call(_creation(pause=timedelta(minutes=30)), organiser)).heading.code
    for player in players:
        await scene.call(tournament_pb2.EnterTournamentRequest(tournament=code), player)
    await scene.call(tournament_pb2.StartTournamentRequest(tournament=code), organiser)
    request = tournament_pb2.GetTournamentRequest(tournament=code)

    async def is_paused():
        await scene.system.sql(
            "lobby",
            "UPDATE tournaments SET next_at = now(), due_at = now() WHERE code = $1 AND state = $2",
            *(code, tournament_pb2.TOURNAMENT_STATE_PLAYING),
        )
        heading = (await scene.call(request, organiser)).tournament.heading
        return heading.state == tournament_pb2.TOURNAMENT_STATE_PAUSE

    await eventually(is_paused)
    while True:
        yield Use(organiser, [request], ["tournament", "show", code])


def _against_bots(player):
    entry = past_match(LONG, [player.id], mode=MODE_SOLO)
    for setup in (entry.ended.setup, entry.log.commits[0].events[0].match_opened.setup):
        for seat in setup.seats[1:]:
            seat.bot = BOT_LEVEL_EASY
    return entry


async def _sent(scene, player, count):
    """The codes of new challenges."""
    match_ids = await scene.archive([_against_bots(player) for _ in range(count)])
    requests = (challenge_pb2.CreateChallengeRequest(match_id=each) for each in match_ids)
    return [(await scene.call(request, player)).challenge.code for request in requests]


def _creation(**options):
    plan = tournament_pb2.TournamentPlan(rules=encode_rules(SHORT), **options)
    return tournament_pb2.CreateTournamentRequest(request_id=unique(), plan=plan)
