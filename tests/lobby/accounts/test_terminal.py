import re

import pytest

from harness.commands import command_here
from tests.lobby.support import unique

# With no dash on either side, or the middle of a player's id could pass for one.
CODE = re.compile(r"(?<![\w-])[0-9A-Z]{4}(?:-[0-9A-Z]{4}){2,}(?![\w-])")


@pytest.fixture
def machine(system):
    """Makes a function that runs `trickhall profile` with a saved login of its own."""

    def machine():
        player = unique("Ann")

        async def profile(*words, stdin="", status=0):
            done = await command_here(system, "profile", *words, "--as", player, stdin=stdin)
            assert done.returncode == status, done.stderr
            return done.stderr if status else done.stdout

        return profile

    return machine


async def test_a_forgotten_password_and_a_lost_machine(machine):
    lost, new, name = machine(), machine(), unique("Олег")
    secured = await lost("password", "--name", name, stdin="long enough\n")
    assert f"sign in anywhere as {name}" in secured
    assert f"You sign in as {name}" in await lost("set", "--name", unique("Oleh"))

    await new()
    code = CODE.search(secured)[0]
    assert "lost for good" in await new("sign-in", "--code", code, status=1)
    recovered = await new("sign-in", "--yes", "--code", *code.lower().split("-"))
    assert f"You sign in as {name}" in recovered
    assert CODE.search(recovered)[0] != code
    await new("password", stdin="\nanother one\n")
    assert "has ended" in await lost(status=1)
    await lost("sign-in", name, stdin="another one\n")


async def test_linking_listing_and_signing_out_devices(system, machine):
    desk, laptop = machine(), machine()
    player_id = re.search(r"id ([\w-]+)\)", await desk())[1]
    await desk("password", stdin="long enough\n")
    await system.sql(
        "lobby", "UPDATE sessions SET proved_at = NULL WHERE player_id = $1", player_id
    )
    assert "needs your password" in await desk("link", status=1)
    linked = await desk("link", stdin="long enough\n")
    await laptop("sign-in", "--code", stdin=CODE.search(linked)[0])

    other, own = (await desk("devices")).splitlines()
    assert "Terminal on" in other
    assert own.endswith("this one")
    assert "no id begins" in await desk("sign-out", "--device", "", status=1)
    await desk("sign-out", "--device", other.split()[0].upper())
    assert "has ended" in await laptop(status=1)

    assert "Password, with the name" in await desk("ways-in")
    assert "last way in" in await desk("remove-way-in", "password", status=1)
    assert CODE.search(await desk("recovery-code"))
    assert "everywhere" in await desk("sign-out", "--everywhere")


async def test_an_operator_lets_a_guest_back_in(system, machine):
    lost, new, name = machine(), machine(), unique("Zoë")
    await lost("set", "--name", name)
    reset = await command_here(system, "admin", "reset", name)
    told = await new("sign-in", "--code", CODE.search(reset.stdout)[0])
    assert f"Signed in as {name}" in told
    assert "profile password" in told
