import asyncio
import json
import random
import subprocess
from datetime import UTC, datetime

import pytest

from chaos.checker import contents
from harness.system import eventually, free_port
from harness.tables import play_randomly, until
from trickhall.api.game.v1.match_pb2 import ENDING_ABORTED
from trickhall.api.operations.v1.admin_pb2 import AuditRecord
from trickhall.api.ranking.v1.ranking_pb2 import GetCareerRequest
from trickhall.api.replay.v1.replay_pb2 import ListMatchesRequest, MatchFilter
from trickhall.cli.backups.journal import Journal, Note
from trickhall.cli.local.programs import POSTGRES
from trickhall.client import Client
from trickhall.rules import Game, Rules
from trickhall.wire.values import encode_rules

RULES = encode_rules(Rules(Game.DEBERC, 2, target=0))


def run_tool(name, *arguments):
    subprocess.run([POSTGRES.find().with_name(name), *map(str, arguments)], check=True)


async def play_rated(players):
    async def play(player):
        assignment = await player.find_match(RULES, decline_bots=True)
        async with player.play(assignment) as match:
            await play_randomly(match, random.Random(0))
        return assignment.match_id

    return (await asyncio.gather(*map(play, players)))[0]


async def has_rated(player, count):
    career = (await player.ranking.GetCareer(GetCareerRequest())).career
    return sum(rating.matches for rating in career.ratings) == count


async def has_history(player, match_ids):
    request = ListMatchesRequest(filter=MatchFilter(player_id=player.player_id))
    listed = (await player.replay.ListMatches(request)).matches
    return [match.summary.setup.match_id for match in listed] == match_ids


@pytest.mark.long
async def test_after_a_restore_one_command_makes_everything_agree(own_system, tmp_path):
    server = await own_system.start()
    dump, url = tmp_path / "backup.dump", own_system.database_url
    async with Client(server.address) as first, Client(server.address) as second:
        players = [first, second]
        for player in players:
            await player.sign_in_as_guest()
        kept = await play_rated(players)
        interrupted = await first.play_solo(RULES)
        adding = ("--add", f"http://127.0.0.1:{free_port()}/", "--events", "report.made", "--json")
        added = json.loads((await own_system.command("admin", "webhooks", *adding)).stdout)
        run_tool("pg_dump", "--format=custom", "--file", dump, url)
        await play_rated(players)
        await eventually(lambda: has_rated(first, 2))

        journal, webhook = Journal(tmp_path), f'webhook_id: "{added["webhook"]["webhook_id"]}"'
        removal = AuditRecord(at=datetime.now(UTC), action="RemoveWebhook", request=webhook)
        await journal.add([Note.of_action("replay", removal)])

        await server.stop()
        run_tool("pg_restore", "--clean", "--if-exists", "--single-transaction", "-d", url, dump)
        await server.start()
        refused = await own_system.command("admin", "restore")
        result = await own_system.command(
            "admin", "restore", "--yes", "--journal", str(journal.path)
        )

        assert (refused.returncode, result.returncode) == (1, 0), result.stderr
        assert "Matches aborted, unrated: 1" in result.stdout
        assert "no webhook" in (await own_system.command("admin", "webhooks")).stderr
        assert await has_rated(first, 1)
        async with first.play(interrupted) as match:
            await until(match, lambda view: view.HasField("result"))
        assert match.view.result.ending == ENDING_ABORTED

        later = await play_rated(players)
        await eventually(lambda: has_rated(first, 2))
        await eventually(lambda: has_history(second, [later, kept]))
        before = await contents(own_system, "ranking")
        assert (await own_system.command("admin", "rebuild", "ranking")).returncode == 0
        assert await contents(own_system, "ranking") == before
