"""The procedures of docs/backups.md, followed word for word while people play."""

import asyncio
import gzip
import random
import shutil
import subprocess
from contextlib import AsyncExitStack
from datetime import timedelta
from functools import partial

import asyncpg
import pytest

from harness.hardened import as_superuser, hardened_system
from harness.manual import steps
from harness.moderation import Moderator, measure
from harness.system import ROOT, eventually
from harness.tables import play_randomly, until
from harness.up import command
from tests.chaos.test_restore import RULES, has_rated, play_rated
from trickhall.api.game.v1.match_pb2 import ENDING_ABORTED
from trickhall.api.lobby.v1.account_pb2 import GetAccountRequest
from trickhall.api.lobby.v1.account_pb2_grpc import AccountServiceStub
from trickhall.api.lobby.v1.admin_pb2 import BanRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.rulings_pb2 import Sanction
from trickhall.api.ranking.v1.ranking_pb2 import GetCareerRequest
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.api.replay.v1.replay_pb2 import ListMatchesRequest
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.api.voice.v1.admin_pb2 import BanFromChatRequest
from trickhall.api.voice.v1.admin_pb2_grpc import VoiceAdminServiceStub
from trickhall.cli.admin.common import AUDITED_SERVICES
from trickhall.cli.backups.keeping import daily_dumps
from trickhall.cli.local.programs import PG_DUMP
from trickhall.client import Client, Refusal
from trickhall.client.connection import Connection, FixedToken
from trickhall.client.session import LoginStore
from trickhall.runtime.restoring import CLOSED, RESTORE_LOCK

pytestmark = pytest.mark.long

procedure = partial(steps, "backups.md")
PASSWORD = "a long enough password"
ENDED = ("SESSION_ENDED", "ACCOUNT_DELETED")


@pytest.fixture
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


async def reason_for(call):
    with pytest.raises(Refusal) as refusal:
        await call
    return refusal.value.reason


async def succeeds(running):
    finished = await running
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


class Town:
    """People to whom things happen after a backup, all of which must outlast a restore."""

    NAMES = ("Anna", "Borys", "Leaving", "Cheating", "Pardoned", "Robbed", "Muted", "Rude")

    def __init__(self, stack, admin, **connecting):
        self.stack, self.admin, self.connecting = stack, admin, connecting

    async def client(self, login=None):
        client = Client(store=LoginStore(login), **self.connecting)
        return await self.stack.enter_async_context(client)

    async def staff(self, role, name):
        token = (await self.admin("token", f"--role={role}", f"--name={name}")).strip()
        connection = Connection(credentials=FixedToken(token), **self.connecting)
        return (await self.stack.enter_async_context(connection)).channel

    async def moderator(self):
        return Moderator(await self.staff("moderator", "Ann"))

    async def settle(self):
        self.people = {name: await self.client() for name in self.NAMES}
        for name, person in self.people.items():
            await person.sign_in_as_guest(name)
        await self.people["Robbed"].set_password(PASSWORD)
        self.thief = await self.client()
        await self.thief.sign_in("Robbed", PASSWORD)
        await self.admin("ban", "Pardoned")
        self.analyst = (await self.admin("token", "--role=analyst", "--name=Ada")).strip()
        self.pair = [self.people["Anna"], self.people["Borys"]]
        await play_rated(self.pair)
        self.farmers = [self.people["Muted"], self.people["Robbed"]]
        await play_rated(self.farmers)
        self.interrupted = await self.pair[0].play_solo(RULES)
        self.logins = {name: person.login for name, person in self.people.items()}
        self.logins["thief"] = self.thief.login

    async def go_on(self):
        await play_rated(self.pair)
        await play_rated(self.farmers)
        await eventually(lambda: has_rated(self.farmers[1], 2))
        await self.admin("void", "--player=Robbed")
        await self.people["Leaving"].delete_account()
        await self.people["Robbed"].set_password(f"another {PASSWORD}", PASSWORD)
        # These two are as the last release's commands make them, with no sanction to repeat.
        operator = await self.staff("operator", "Olha")
        ban = BanRequest(player_id=self.people["Cheating"].player_id, reason="spam")
        mute = BanFromChatRequest(player_id=self.people["Muted"].player_id, duration=timedelta(1))
        await asyncio.gather(
            LobbyAdminServiceStub(operator).Ban(ban),
            VoiceAdminServiceStub(operator).BanFromChat(mute),
            self.admin("unban", "Pardoned"),
            self.admin("revoke-token", "--name=Ada"),
        )
        ann, rude = await self.moderator(), self.people["Rude"].player_id
        await ann.undo(*await ann.decide(rude, measure("ban")))
        await ann.decide(rude, measure("ban", 3600), measure("mute", 7200), measure("rename"))
        self.sanctions = [each.sanction for each in (await ann.dossier(rude)).sanctions]
        # A guest's only credential moves on from the one that the backup knows.
        for _ in range(3):
            await self.pair[0].connection.credentials.renew(self.pair[0].login.access_token)
        assert self.pair[0].login.refresh_token != self.logins["Anna"].refresh_token
        self.logins["Anna"] = self.pair[0].login

    async def check(self, report):
        assert "deleted 1, bans or unbans 1, sanctions imposed or undone 5, sign-outs 1" in report
        ann, rude = await self.moderator(), self.logins["Rude"].player_id
        dossier = await ann.dossier(rude)
        for now, before in zip(dossier.sanctions, self.sanctions, strict=True):
            now.sanction.MergeFrom(Sanction(reason=before.reason, undo_reason=before.undo_reason))
            assert now.sanction == before
        assert dossier.banned_until == self.sanctions[0].until
        assert dossier.profile.name.startswith("Guest ")
        assert rude in await self.admin("chat-ban")
        assert f"{self.logins['Robbed'].player_id} had changed their password" in report
        back = {name: await self.client(login) for name, login in self.logins.items()}
        for name in ("Anna", "Pardoned", "Robbed"):
            assert (await back[name].get_account()).profile.name == name
        self.back = back
        assert await has_rated(back["Anna"], 1)
        assert not (await back["Robbed"].ranking.GetCareer(GetCareerRequest())).career.ratings
        assert await reason_for(back["Cheating"].play_solo(RULES)) == "BANNED"
        for name in ("Leaving", "thief"):
            assert await reason_for(back[name].get_account()) in ENDED
        assert await reason_for((await self.client()).sign_in("Robbed", PASSWORD)) != ""
        assert self.logins["Muted"].player_id in await self.admin("chat-ban")

        token = FixedToken(self.logins["Borys"].access_token)
        async with Connection(credentials=token, **self.connecting) as leaked:
            for call in (
                partial(AccountServiceStub(leaked.channel).GetAccount, GetAccountRequest()),
                partial(RankingServiceStub(leaked.channel).GetCareer, GetCareerRequest()),
            ):
                assert (await reason_for(call())).startswith("TOKEN_")

        async with Connection(credentials=FixedToken(self.analyst), **self.connecting) as analyst:
            listing = ReplayServiceStub(analyst.channel).ListMatches(ListMatchesRequest())
            assert (await reason_for(listing)).startswith("TOKEN_")

        await play_rated([back["Anna"], back["Borys"]])
        await eventually(lambda: has_rated(back["Borys"], 2))


async def lets_in(connecting):
    """Whether a stranger can become a guest just now; or else the reason why not."""
    async with Client(patience=0.01, **connecting) as stranger:
        try:
            await stranger.sign_in_as_guest()
        except Refusal as refusal:
            return refusal.reason
    return "yes"


async def test_under_up_and_then_on_a_new_machine(up, folder, home, stack, monkeypatch, tmp_path):
    system = up().ready()
    town = Town(stack, lambda *words: succeeds(command("admin", *words)), address=folder.address())
    await town.settle()
    (back_up,) = procedure("Back up now")
    await asyncio.gather(back_up.follow(), play_solo(town.people["Muted"]))
    await town.go_on()
    await town.admin("rename", "Borys", "Bohdan")

    look, restore, status = procedure("Restore")
    await look.follow()
    async with town.pair[0].play(town.interrupted) as match:
        await until(match, lambda view: True)
        restoring, answers = restore.start(), []
        output = await asyncio.to_thread(restoring.stdout.readline)
        while restoring.poll() is None:
            answers.append(await lets_in(town.connecting))
            await asyncio.sleep(0.1)
        report = restore.check(output + restoring.stdout.read())
        await until(match, lambda view: view.HasField("result"))
    assert match.view.result.ending == ENDING_ABORTED
    assert "RESTORING" in answers
    assert "yes" not in answers[: len(answers) - answers[::-1].index("RESTORING")]
    await status.follow()
    await town.check(report)
    assert (await town.back["Borys"].get_account()).profile.name == "Bohdan"
    with pytest.raises(Refusal, match="banned: spam"):
        await town.back["Cheating"].play_solo(RULES)
    with pytest.raises(Refusal, match=r"banned until .*: because"):
        await town.back["Rude"].play_solo(RULES)
    assert len(daily_dumps(folder.backups.iterdir())) == 1
    system.terminate()
    assert system.wait(60) == 0
    assert "Traceback" not in system.log.read_text()

    # The machine is lost, and only what was copied off it is left.
    shutil.copy(folder.backups / "journal", home / "safe")
    monkeypatch.setenv("TRICKHALL_DATA", str(tmp_path / "new"))
    (restore,) = procedure("Restore on a new machine")
    await restore.follow()
    system = up().ready()
    town.connecting = {"address": (tmp_path / "new/address").read_text()}
    await town.check(system.log.read_text())
    assert (await town.back["Borys"].get_account()).profile.name.startswith("Guest ")
    system.terminate()
    assert system.wait(60) == 0


async def play_solo(person):
    async with person.play(await person.play_solo(RULES)) as match:
        await play_randomly(match, random.Random(0))


@pytest.fixture
async def production(postgres, home, tmp_path):
    """A pod of each service that has a database, with the roles and URLs of `admin secrets`."""
    async with hardened_system(tmp_path, postgres) as system:
        await asyncio.gather(*(pod.start() for pod in [*map(system.add_pod, AUDITED_SERVICES)]))
        database = system.database_url.replace("127.0.0.1", "localhost").partition("?")[0]
        given = ["--database-url", database, "--database-ca", postgres.folder / "tls/ca.crt"]
        await succeeds(system.command("admin", "secrets", *given))
        routes = system.routes()
        system.operator = {"token": (system.data.secrets / "operator.token").read_text()}
        system.connecting = {
            "address": routes["lobby"],
            "routes": routes,
            "ca_file": system.authority,
        }
        yield system


async def test_in_production_with_the_roles_given_out(production, home, stack):
    system, environment = production, production.environment(production.operator)
    town = Town(
        stack,
        lambda *words: succeeds(system.command("admin", *words, **system.operator)),
        **system.connecting,
    )

    own_role = system.settings_of("lobby")["database_url"]
    refused = await system.command("admin", "backup", home / "x.dump", database_url=own_role)
    assert "the role trickhall_lobby has no right to trickhall_ranking" in refused.stderr
    assert "backup-url" in refused.stderr

    follow, back_up = procedure("Keep backups")
    following = stack.enter_context(follow.start(environment))
    stack.callback(following.kill)
    follow.check(await asyncio.to_thread(following.stdout.readline))
    await town.settle()
    await back_up.follow(environment)
    await town.go_on()
    await town.admin("rotate-keys", "--revoke")
    journal = home / "production/journal"
    await eventually(lambda: "RotateKeys" in journal.read_text())
    # The database is damaged, and only the journal knows what has happened.
    for dump in daily_dumps(journal.parent.iterdir()).values():
        dump.unlink()
    await system.sql("lobby", "DELETE FROM accounts_feed")

    (restore,) = procedure("Restore in production")
    await town.check(await restore.follow(environment))

    assert all(pod.running and "Traceback" not in pod.log for pod in system.processes[2:])
    owners = "SELECT DISTINCT schemaname, tableowner FROM pg_tables WHERE schemaname ~ 'trickhall'"
    assert all(schema == owner for schema, owner in await system.sql("lobby", owners))
    (journal.parent / "monday.dump").unlink()
    await back_up.follow(environment)
    await (await town.client(town.logins["Pardoned"])).delete_account()
    await eventually(lambda: f"deleted:{town.logins['Pardoned'].player_id}" in journal.read_text())
    following.terminate()
    assert following.wait(30) == 0


async def test_a_server_moves_from_up_to_production_and_back(up, folder, production, home):
    stores = [LoginStore(), LoginStore()]

    async def play_their_rated_match(number, **connecting):
        async with (
            Client(store=stores[0], **connecting) as one,
            Client(store=stores[1], **connecting) as other,
        ):
            for player in (one, other) if number == 1 else ():
                await player.sign_in_as_guest()
            await play_rated([one, other])
            await eventually(lambda: has_rated(one, number))

    system = up().ready()
    await play_their_rated_match(1, address=folder.address())
    await procedure("Back up now")[0].follow()
    system.terminate()

    environment = production.environment(production.operator)
    shutil.move(home / "safe", home / "production")
    await procedure("Restore in production")[0].follow(environment)
    await play_their_rated_match(2, **production.connecting)
    shutil.rmtree(home / "production")
    await procedure("Keep backups")[1].follow(environment)

    assert system.wait(60) == 0
    shutil.rmtree(folder.path)
    shutil.move(home / "production", home / "safe")
    await procedure("Restore on a new machine")[0].follow()
    up().ready()
    await play_their_rated_match(3, address=folder.address())


def released_dump(url, path):
    """The last release's data, dumped as its docs said."""
    script = gzip.decompress((ROOT / "tests/stored/0.1.sql.gz").read_bytes())
    tool = PG_DUMP.newest().with_name
    subprocess.run([tool("psql"), url], input=script, check=True, stdout=subprocess.DEVNULL)
    subprocess.run([tool("pg_dump"), "--format=custom", "--file", path, url], check=True)
    return path


async def test_the_last_releases_dump_and_what_can_go_wrong(own_system, stack, tmp_path):
    dump = released_dump(own_system.database_url, tmp_path / "trickhall.dump")
    server = await own_system.start()
    north = await stack.enter_async_context(Client(server.address))
    await north.sign_in("North", "a stored password")
    await succeeds(own_system.command("admin", "ban", "South"))

    async def restore(path=dump):
        return await own_system.command("admin", "restore", path, "--yes", "--no-undo")

    (tmp_path / "cut.bin").write_bytes(dump.read_bytes()[:-200])
    assert "is not a whole backup" in (await restore(tmp_path / "cut.bin")).stderr

    # A failure half way changes nothing, and play goes on.
    await as_superuser(
        own_system.database_url,
        """CREATE FUNCTION refuse() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
               IF to_regclass('trickhall_table.log_head') IS NULL THEN RAISE 'no room'; END IF;
           END $$""",
        "CREATE EVENT TRIGGER refuse ON ddl_command_end EXECUTE FUNCTION refuse()",
    )
    assert "nothing was restored: ERROR:  no room" in (await restore()).stderr
    assert (await north.get_account()).profile.name == "North"
    await as_superuser(own_system.database_url, "DROP EVENT TRIGGER refuse")

    report = await succeeds(restore())
    assert "unrated: 1\nRepeated from the journal: sanctions imposed or undone 1." in report
    await north.sign_in("North", "a stored password")
    assert await has_rated(north, 1)

    # One that stopped after the data was in place keeps players out, and can be finished.
    for service in ("lobby", "table", "ranking", "replay", "voice"):
        await own_system.sql(service, f"CREATE TABLE {CLOSED} ()")

    async def is_closed():
        return await lets_in({"address": server.address}) == "RESTORING"

    await eventually(is_closed)
    assert "closed to players" in (await own_system.command("admin", "status")).stdout
    report = await succeeds(own_system.command("admin", "restore", "--yes"))
    assert "Repeated from the journal: nothing." in report
    assert await lets_in({"address": server.address}) == "yes"

    # A service that is waiting for a restore can still be stopped.
    holder = await asyncpg.connect(own_system.database_url)
    stack.callback(holder.terminate)
    await holder.execute("SELECT pg_advisory_lock($1)", RESTORE_LOCK)
    is_aside = """SELECT count(*) = 0 FROM pg_stat_activity
                  WHERE datname = current_database() AND application_name ~ '^trickhall '"""
    await eventually(lambda: holder.fetchval(is_aside))
    assert await server.stop() == 0
    assert "Traceback" not in server.log
