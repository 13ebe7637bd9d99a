"""Every command that takes a player takes a name or an id."""

import json

from harness.commands import command_here
from harness.past_matches import past_match
from tests.replay.support import SHORT, archived
from trickhall.client import GAME_DEBERC, Client, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import new_id


async def named_player(system, client):
    name = f"Zoë {new_id().hex[-8:]}"
    await client.sign_in_as_guest(name, operator_token=system.token(Role.OPERATOR))
    return name.upper()


async def test_matches_in_progress_are_found_by_name(system):
    async with Client(system.address) as client:
        name = await named_player(system, client)
        seat = await client.play_solo(Rules(game=GAME_DEBERC))

    found = await command_here(system, "admin", "matches", "--json", "--player", name)
    nobody = await command_here(system, "admin", "matches", "--player", "No Such Person")

    assert json.loads(found.stdout)["setup"]["match_id"] == seat.match_id
    assert (nobody.returncode, "no player named No Such Person" in nobody.stderr) == (1, True)


async def test_ended_matches_are_found_by_name_on_the_server_and_in_a_file(system, tmp_path):
    async with Client(system.address) as client:
        name = await named_player(system, client)
        theirs = past_match(SHORT, people=[client.player_id])
    match_id, _ = await archived(system, [theirs, past_match(SHORT)])
    out = tmp_path / "theirs.jsonl"

    await command_here(system, "replay", "export", "--player", name, "--out", out)
    assert json.loads(out.read_text())["id"] == match_id
    with out.open("a") as file:
        for label, players in (("typed", [name.lower(), "South"]), ("other", ["North", "South"])):
            print(json.dumps({"id": label, "players": players, "totals": []}), file=file)

    for source, expected in (([], [match_id]), ([out], [match_id, "typed"])):
        listed = await system.command("replay", "list", *source, "--json", "--player", name)
        assert [json.loads(line)["id"] for line in listed.stdout.splitlines()] == expected
