"""Tournaments: the list, the plan, the entrants, a round, the podium and a trophy."""

from harness.system import eventually
from trickhall.wire.ids import new_id

from .scene import screen

NAME = "Щ" * 20 + " Кубок нашого клубу " + "Щ" * 8
PAIRS = {"game": "GAME_DEBERC", "seats": 4, "forcedDealer": True}
HEADS_UP = {"game": "GAME_DEBERC", "seats": 2}


async def ask(player, method, code, **more):
    return await player.call(f"lobby.TournamentService/{method}", {"tournament": code} | more)


async def entered(scene, rules, players):
    """One that `me` organises, and that is gone before the next screen."""
    plan = {"name": NAME, "rules": rules, "rounds": 15, "duplicate": True, "public": True}
    request = {"requestId": str(new_id()), "plan": plan}
    made = await scene.me.call("lobby.TournamentService/CreateTournament", request)
    code = made["heading"]["code"]
    forget = "DELETE FROM tournaments WHERE code = $1"
    scene.undo.push_async_callback(scene.system.sql, "lobby", forget, code)
    for player in players:
        await ask(player, "EnterTournament", code)
    return code


async def played(scene):
    """All fifteen rounds, with the same two tables and the same winners in each."""
    code = await entered(scene, HEADS_UP, [scene.me, *scene.friends])
    await scene.system.sql(
        "lobby",
        """WITH ended AS (
               UPDATE tournaments SET round = 15, opened_round = 15, state = 5, next_at = now(),
                   due_at = now(), version = version + 1
               WHERE code = $1 RETURNING id
           ), drawn AS (
               INSERT INTO tournament_tables (tournament_id, round, number, sides, match_id, seats)
               SELECT id, round, n, ARRAY[n, n + 2], gen_random_uuid(), ARRAY[n, n + 2]
               FROM ended, generate_series(1, 15) round, generate_series(1, 2) n
               RETURNING match_id, number)
           INSERT INTO tournament_results
           SELECT match_id, '{}', '{}', ARRAY[[300 / number, 0], [0, 0], [20, 0]], false, false
           FROM drawn""",
        code,
    )
    return code


@screen
async def tournaments(scene):
    await entered(scene, PAIRS, scene.friends)
    await scene.open("tournaments")


@screen
async def tournament_plan(scene):
    await scene.open("tournaments")
    await scene.click("New tournament")
    await scene.see("dialog")


@screen
async def tournament_entrants(scene):
    code = await entered(scene, PAIRS, [scene.me, *scene.friends, scene.stranger])
    first, second, third = scene.friends
    for player, partner in ((first, second), (second, first), (third, scene.me)):
        await ask(player, "EnterTournament", code, partnerId=partner.id)
    await scene.open(f"tournament/{code}")


@screen
async def tournament_round(scene):
    code = await entered(scene, HEADS_UP, [*scene.friends, scene.stranger])
    await ask(scene.me, "StartTournament", code)
    await eventually(scene.stranger.matches)
    await scene.open(f"tournament/{code}")


@screen
async def tournament_podium(scene):
    await scene.open(f"tournament/{await played(scene)}")
    await scene.see(".podium")


@screen
async def trophies(scene):
    async def has_trophy():
        return (await scene.me.call("lobby.TournamentService/ListTrophies"))["trophies"]

    await played(scene)
    await eventually(has_trophy)
    await scene.open("profile")
    await scene.see(".trophies .badge")
