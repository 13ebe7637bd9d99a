"""A whole database, as each release left it, opens in this one. Never regenerate a dump."""

import gzip
import random
import subprocess
from pathlib import Path

from harness.tables import play_randomly
from trickhall.api.lobby.v1.social_pb2 import GetContactsRequest
from trickhall.api.ranking.v1.ranking_pb2 import GetCareerRequest
from trickhall.api.replay.v1.replay_pb2 import ListMatchesRequest, MatchFilter
from trickhall.cli.local.programs import POSTGRES
from trickhall.client import Client


async def test_the_data_of_release_0_1_opens_whole(own_system):
    dump = gzip.decompress((Path(__file__).parent / "0.1.sql.gz").read_bytes())
    psql = [POSTGRES.find().with_name("psql"), "-v", "ON_ERROR_STOP=1", own_system.database_url]
    subprocess.run(psql, input=dump, check=True, stdout=subprocess.DEVNULL)
    server = await own_system.start()

    async with Client(server.address) as client:
        await client.sign_in("North", "a stored password")
        contacts = await client.social.GetContacts(GetContactsRequest())
        career = (await client.ranking.GetCareer(GetCareerRequest())).career
        mine = ListMatchesRequest(filter=MatchFilter(player_id=client.player_id))
        ended = [
            match.summary.setup.match_id
            for match in (await client.replay.ListMatches(mine)).matches
        ]
        (unfinished,) = await client.matches_in_progress()
        async with client.play(unfinished) as match:
            await anext(match)
            totals = list(match.view.totals)
            await match.act(match.view.turn.legal[0])
            await play_randomly(match, random.Random(0))

    assert [friend.profile.name for friend in contacts.contacts.friends] == ["South"]
    assert (career.ratings[0].rating, career.level.experience) == (1570, 145)
    assert totals == [75, 58, 164]
    assert match.view.result.places
    assert len(ended) == 2
    for match_id in ended:
        assert (await own_system.command("replay", "verify", match_id)).returncode == 0
