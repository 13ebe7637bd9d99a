import base64
import json

import pytest

from harness.tables import start_table
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE
from trickhall.api.table.v1.admin_pb2 import AbortMatchRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.cli.main import _parser, main
from trickhall.rules import Game, Rules
from trickhall.runtime.secrets import TokenFile, ensure_secrets, rotate_root_key
from trickhall.runtime.tokens import Role, Verifier
from trickhall.wire.refusal import Refusal

SHORT = Rules(Game.DEBERC, 3, target=0)


@pytest.fixture
def admin(hardened, monkeypatch, capsys):
    """Runs a command in this process, which is much quicker, as the operator Ada."""
    variables = hardened.environment({"token": hardened.token(Role.OPERATOR, "Ada")})
    for name, value in variables.items():
        monkeypatch.setenv(name, value)

    async def run(*words):
        words = ["admin", *words]
        args = _parser(words).parse_args(words)
        status = await args.run(args)
        return status or 0, capsys.readouterr().out

    return run


async def test_an_operator_finds_inspects_and_aborts_a_match_and_it_is_recorded(hardened, admin):
    table = await start_table(hardened, SHORT, people=2)

    _, listed = await admin("matches", "--player", table.people[1].id.upper())
    _, shown = await admin("inspect", f" {table.id} ")
    _, in_full = await admin("inspect", table.id, "--json")
    with pytest.raises(Refusal, match="has not ended"):
        await admin("void", table.id)
    _, aborted = await admin("abort", table.id)
    await admin("rebuild", "replay")
    _, trail = await admin("audit", "--limit", "3", "--json")
    _, with_reads = await admin("audit", "--all", "--service", "table")

    assert listed.splitlines()[1].split()[:4] == [table.id, "deberc", "private", "2"]
    assert f"0     {table.people[0].id}  0      to move" in shown
    assert "hand" not in json.loads(in_full)["view"]
    assert aborted == f"Aborted {table.id}. It is not rated.\n"
    fields = ("operator", "service", "action", "outcome", "request")
    assert [tuple(map(json.loads(line).get, fields)) for line in trail.splitlines()] == [
        ("Ada", "table", "VoidMatch", "MATCH_IN_PROGRESS", f'match_id: "{table.id}"'),
        ("Ada", "table", "AbortMatch", "OK", f'match_id: "{table.id}"'),
        ("Ada", "replay", "Rebuild", "OK", ""),
    ]
    assert "InspectMatch" in with_reads


async def test_voiding_waits_for_the_ratings_and_status_shows_no_lag(hardened, admin):
    table = await start_table(hardened, SHORT, mode=MODE_MATCHMADE)
    await table.play_out()

    _, voided = await admin("void", table.id)
    status, report = await admin("status", "--json")
    _, in_words = await admin("status")

    assert voided.endswith("Ratings now leave it out.\n")
    report = json.loads(report)
    assert status == 0
    assert sum(replica["shards"] for replica in report["table"]["replicas"]) == 256
    feeds = {feed["name"]: feed["sequence"] for feed in report["services"]["ranking"]["feeds"]}
    assert feeds["results"] == report["table"]["log_sequence"]
    assert in_words.count(" ready ") == 5


async def test_status_and_audit_name_a_service_that_is_away(hardened, admin, monkeypatch):
    monkeypatch.setenv("TRICKHALL_VOICE_ADDRESS", hardened.routes()["table"])

    status, report = await admin("status")

    assert status == 1
    assert "voice    this address is not that of 'voice'" in report
    assert (await admin("audit"))[0] == 1


async def test_a_call_that_cannot_be_recorded_does_not_happen(hardened, admin):
    table = await start_table(hardened, SHORT)
    stub = TableAdminServiceStub(hardened.connect(hardened.token(Role.OPERATOR, "Eve")).channel)
    await hardened.sql("table", "ALTER TABLE audit_trail ADD CHECK (operator <> 'Eve')")

    with pytest.raises(Refusal):
        await stub.AbortMatch(AbortMatchRequest(match_id=table.id))

    assert table.id in (await admin("matches"))[1]


async def test_a_new_root_key_ends_the_old_tokens_and_services_take_up_their_new_ones(tmp_path):
    ensure_secrets(tmp_path)
    service = TokenFile(tmp_path / "lobby.token")
    old = await service.token()

    rotate_root_key(tmp_path)

    verifier = Verifier(tmp_path / "public-keys.json")
    with pytest.raises(Refusal, match="not valid"):
        verifier.verify(old)
    assert await service.renew(old)
    assert verifier.verify(await service.token()).role is Role.LOBBY


def test_secrets_are_new_in_each_folder_and_the_same_each_time(tmp_path, capsys):
    def secrets(folder, *options):
        assert main(["admin", "secrets", "--secrets", str(tmp_path / folder), *options]) == 0
        items = json.loads(capsys.readouterr().out)["items"]
        return {
            (item["metadata"]["name"], file): base64.b64decode(data).decode()
            for item in items
            if item["kind"] == "Secret"
            for file, data in item["data"].items()
        }

    production = ("--database-url", "postgres://owner:hunter2@db.example.com/cards")
    first = secrets("one", *production)

    assert secrets("one", *production) == first
    assert not set(first.values()) & set(secrets("other", *production).values())
    assert "sslmode=verify-full" in first["trickhall-table", "database-url"]
    assert "hunter2" not in "".join(first.values())
    assert not [path for path in (tmp_path / "one").rglob("*") if path.stat().st_mode & 0o077]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--database-url", "db.example.com"], "postgresql://HOST:5432/DATABASE"),
        (["--database-url", ""], "is empty"),
        (["--database-url", "postgresql://db/x", "--database-ca", __file__], "no PEM certificate"),
    ],
)
def test_secrets_prints_nothing_for_a_wrong_option(tmp_path, capsys, options, complaint):
    assert main(["admin", "secrets", "--secrets", str(tmp_path), *options]) == 1

    printed = capsys.readouterr()
    assert complaint in printed.err
    assert printed.out == ""
