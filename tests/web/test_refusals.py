"""No refusal reaches a player in the server's words."""

import ast
import re
from pathlib import Path

from playwright.async_api import expect

from trickhall.api.voice.v1.chat_pb2 import ChatBan, Restriction
from trickhall.games.moves import Reason
from trickhall.runtime import revocations
from trickhall.services.lobby.refusals import banned
from trickhall.services.voice.refusals import chat_banned
from trickhall.services.web.files import FOLDER

ROOT = Path(__file__).parent.parent.parent
SERVERS = ("services", "src/trickhall/runtime", "src/trickhall/wire", "src/trickhall/matches")
FOR_OPERATORS_ONLY = {
    "TOO_MANY_WEBHOOKS",
    "WEBHOOK_NOT_FOUND",
    "ALREADY_DECIDED",
    "REPORT_NOT_FOUND",
    "SANCTION_NOT_FOUND",
    "SERVICE_NOT_HERE",
}
EXPLAIN = """async (refusals) => {
  const { Refusal } = await import("./sdk/refusal.js");
  const { explain } = await import("./js/ui/refusals.js");
  return refusals.map((refusal) => explain(new Refusal(refusal)));
}"""


def reasons_given():
    """Those written into a call that makes a `Refusal`, or into a variable named `reason`."""
    files = [path for folder in SERVERS for path in (ROOT / folder).rglob("*.py")]
    nodes = [
        node
        for path in files
        if "cli" not in path.relative_to(ROOT).parts
        for node in ast.walk(ast.parse(path.read_text()))
    ]
    makers = {"Refusal"} | {
        node.name
        for node in nodes
        if isinstance(node, ast.FunctionDef) and getattr(node.returns, "id", "") == "Refusal"
    }

    def gives_a_reason(node):
        if isinstance(node, ast.Call):
            return getattr(node.func, "id", getattr(node.func, "attr", "")) in makers
        return isinstance(node, ast.Assign) and "reason" in ast.unparse(node.targets[0])

    written = {
        part.value
        for node in filter(gives_a_reason, nodes)
        for part in ast.walk(node)
        if isinstance(part, ast.Constant) and re.fullmatch("[A-Z][A-Z_]+[A-Z]", str(part.value))
    }
    restrictions = {name.removeprefix("RESTRICTION_") for name in Restriction.keys()[1:]}
    return written | restrictions | {each.name for each in (*Reason, *revocations.Reason)}


def test_every_reason_that_a_server_can_give_has_words():
    worded = set(re.findall(r"^  ([A-Z_]+):", (FOLDER / "js/ui/refusals.js").read_text(), re.M))
    given = reasons_given()
    assert given >= {"ROOM_FULL", "NOT_SOLO", "MUST_TRUMP", "NO_RELAY"}
    assert given - worded == FOR_OPERATORS_ONLY


async def test_of_a_message_only_a_bans_term_and_cause_are_shown(visit):
    me = await visit("rules", locale="uk", timezone_id="Europe/Kyiv")
    ban = ChatBan(reason="spam: twice")
    ban.until.FromJsonString("2030-01-02T10:00:00Z")
    refusals = [each.to_json() for each in (banned(""), chat_banned(ban))]
    refusals.append({"code": "NOT_FOUND", "reason": "OF_A_NEWER_RELEASE", "message": "raw"})
    plain, termed, unknown = await me.page.evaluate(EXPLAIN, refusals)
    assert not re.search("[a-z]", plain + unknown + termed.removesuffix("spam: twice"))
    assert "12:00" in termed and termed.endswith("spam: twice")

    say = """async () => {
      const { t } = await import("./js/i18n.js");
      return [1, 2, 5, 11, 21, 1.5].map((n) => t("{n} {n|player|players}", { n }).split(" ")[1]);
    }"""
    forms = ["гравець", "гравці", "гравців", "гравців", "гравець", "гравці"]
    assert await me.page.evaluate(say) == forms


async def test_a_guest_is_named_in_the_players_language(visit):
    me = await visit("profile", locale="uk")
    await expect(me.page.locator("h1")).to_have_text(re.compile(r"^Гість \d{8}$"))
