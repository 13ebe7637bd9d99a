"""The moderators' console: who can reach it, what its role may do, and a case from end to end."""

import pkgutil
from importlib import import_module

import aiohttp
import pytest
from playwright.async_api import expect

from harness.accessibility import violations
from harness.browser import DESKTOP, Visitor
from harness.moderation import Moderator, console_of, make_a_case, measure
from trickhall import api
from trickhall.client import Refusal
from trickhall.runtime.secrets import PUBLIC_KEYS, ROOT_KEY, ensure_secrets
from trickhall.runtime.tokens import Role, Signer, Verifier
from trickhall.services.web.console.calls import METHODS
from trickhall.wire.ids import new_id
from trickhall.wire.public import path_of

MARKUP = "<img src=x onerror=alert(1)>"
DOORS = {"TOKEN_MISSING", "ROLE_NOT_ALLOWED"}
FOR_MODERATORS = {
    "lobby": {"ListPlayers", "GetDossier", "ListOpenFlags", "ListSanctions", "GetActivity"}
    | {"Decide", "Undo"},
    "operations": {"GetStatus"},
    "table": {"GetStatus", "ListOpenMatches", "InspectMatch"},
    "voice": {"ListReports", "ListChatBans"},
    "ranking": {"InspectVoiding", "GetCareer"},
}


def every_rpc():
    modules = pkgutil.walk_packages(api.__path__, f"{api.__name__}.")
    files = [import_module(each.name).DESCRIPTOR for each in modules if each.name.endswith("_pb2")]
    return [m for file in files for each in file.services_by_name.values() for m in each.methods]


async def is_let_in(channel, method):
    """A request that cannot be read shows who gets past the door, and changes nothing."""
    try:
        if method.server_streaming:
            await anext(channel.unary_stream(path_of(method))(b"\xff"))
        else:
            await channel.unary_unary(path_of(method))(b"\xff")
    except Refusal as refusal:
        return refusal.reason not in DOORS
    return True


async def test_a_moderator_may_make_the_consoles_calls_and_no_other(system):
    moderator, stranger = Moderator.of(system).channel, system.connect().channel
    admitted = [method for method in every_rpc() if await is_let_in(moderator, method)]
    own = [method for method in admitted if not await is_let_in(stranger, method)]

    assert {(path_of(method).split(".")[1], method.name) for method in own} == {
        (service, name) for service, names in FOR_MODERATORS.items() for name in names
    }
    assert set(own) <= set(METHODS) <= set(admitted)


def test_secrets_from_before_there_were_moderators_learn_of_them(tmp_path):
    ensure_secrets(tmp_path)
    keys = tmp_path / PUBLIC_KEYS
    keys.write_text(keys.read_text().replace('"moderator",', ""))
    token = Signer.from_file(tmp_path / ROOT_KEY).sign(Role.MODERATOR, "Ann", 60)
    with pytest.raises(Refusal):
        Verifier(keys).verify(token)

    ensure_secrets(tmp_path)

    assert Verifier(keys).verify(token).role is Role.MODERATOR
    assert not (tmp_path / "moderator.token").exists()


async def test_only_the_consoles_own_page_gets_through_and_all_is_audited(system, http):
    name = f"Ann {new_id()}"
    async with (
        console_of(system, system.token(Role.OPERATOR, name)) as link,
        aiohttp.ClientSession(link.partition("/#")[0]) as console,
    ):
        key = {"Authorization": f"Bearer {link.partition('#key=')[2]}"}

        async def reason(call, headers):
            async with console.post(f"/api/trickhall.{call}", headers=headers) as answer:
                assert "Access-Control-Allow-Origin" not in answer.headers
                assert "Set-Cookie" not in answer.headers
                return (await answer.json()).get("reason", "OK")

        listing = "lobby.v1.ModerationAdminService/ListSanctions"
        assert await reason(listing, key) == "OK"
        assert await reason(listing, {}) == "TOKEN_INVALID"
        assert await reason(listing, {"Authorization": "Bearer é"}) == "TOKEN_INVALID"
        assert await reason(listing, key | {"Origin": system.url}) == "ORIGIN_NOT_ALLOWED"
        assert await reason(listing, key | {"Host": "example.test"}) == "ORIGIN_NOT_ALLOWED"
        assert await reason("lobby.v1.LobbyAdminService/RotateKeys", key) == "NO_SUCH_METHOD"
        assert await reason("replay.v1.ReplayService/ListMatches", key) == "OK"
        async with console.get("/") as page:
            assert "console/main.js" in await page.text()
            assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]

    query = "SELECT action FROM audit_trail WHERE operator = $1"
    assert [row["action"] for row in await system.sql("replay", query, name)] == ["ListMatches"]
    for public in (http.get("/console/main.js"), http.post(f"/api/trickhall.{listing}")):
        async with public as answer:
            assert answer.status == 404


@pytest.mark.long
async def test_a_moderator_goes_from_a_report_to_a_decision_and_back(browser, site, visit):
    cheat, victim, name = await visit("rules"), await visit("rules"), f"<b>{new_id().hex[-8:]}</b>"
    await cheat.call("lobby.AccountService/UpdateProfile", {"name": name})
    await make_a_case(site, cheat, victim, taunt=MARKUP, comment=MARKUP)
    async with console_of(site, site.token(Role.MODERATOR, "Ann")) as link:
        ann = await Visitor.arrive(browser, link.partition("/#")[0])
        page, faults = ann.page, []

        async def audit():
            faults.extend(await violations(page))
            await page.set_viewport_size(DESKTOP["viewport"])

        await page.goto(link)
        await expect(page.locator(".health .up")).to_have_count(5)
        await expect(page.locator(".plot")).to_have_count(4)
        assert "key" not in page.url
        await audit()

        await page.get_by_role("link", name="Reports").click()
        await expect(page.get_by_role("link", name=name)).to_be_visible()
        await audit()
        await page.get_by_role("link", name=name).click()
        await expect(page.locator(".transcript .theirs")).to_contain_text(MARKUP)
        await expect(page.locator(".findings")).to_contain_text("97%")
        await audit()
        await page.get_by_label("The reason").fill(MARKUP)
        await page.locator(".item a.row").first.click()
        await expect(page.locator(".board .hand img.card").first).to_be_visible()
        await audit()
        await ann.button("Back").click()

        await page.get_by_role("checkbox", name="Ban").check()
        await page.get_by_role("checkbox", name="Void matches").check()
        await ann.button("In evidence").click()
        await audit()
        await ann.button("Done").click()
        await ann.button("Apply").click()
        await expect(page.locator("dialog .picker li")).to_have_count(2)
        await audit()
        await ann.button("Confirm").click()
        await expect(page.locator(".identity")).to_contain_text("Banned until")
        await audit()

        told = victim.page.get_by_role("dialog", name="From the moderators")
        await expect(told).to_contain_text("Someone played unfairly")
        await expect(told).to_contain_text(f"It was about {name}")
        await victim.button("I have read this").click()
        await expect(told).to_be_hidden()
        await expect(cheat.page.get_by_role("dialog")).to_contain_text("Banned until")
        await expect(cheat.page.locator("dialog blockquote").first).to_have_text(MARKUP)

        await page.locator(".sanction", has_text="Banned").get_by_role("button").click()
        await page.get_by_role("dialog").get_by_label("The reason").fill("Appeal upheld")
        await audit()
        await page.keyboard.press("Enter")
        await expect(page.locator(".identity")).not_to_contain_text("Banned")
        await cheat.open("account")
        await cheat.page.reload()
        await expect(cheat.page.locator("main")).to_contain_text("Appeal upheld")

        # Another moderator gets there first.
        victim_id = (await victim.login())["playerId"]
        await cheat.call("voice.ChatService/ReportPlayer", {"playerId": victim_id})
        await page.get_by_role("link", name="Players", exact=True).click()
        await page.get_by_role("searchbox").fill(f" {victim_id} ")
        await page.keyboard.press("Enter")
        await expect(page.locator("main a.name")).to_be_visible()
        await audit()
        await page.locator("main a.name").click()
        await ann.button("Dismiss with no measure").click()
        bo = Moderator.of(site, "Bo")
        await bo.decide(victim_id, measure("warning"), reports=await bo.open_reports(victim_id))
        await ann.button("Confirm").click()
        await expect(page.get_by_role("alert")).to_contain_text("Someone else has just decided")
        await expect(page.locator("main")).to_contain_text("Upheld · Bo")

        await page.get_by_role("link", name="Sanctions").click()
        await expect(page.locator(".sanction", has_text="Appeal upheld")).to_be_visible()
        await audit()

        solo = {"rules": {"game": "GAME_TRICK_CALL", "seats": 3}}
        await cheat.call("lobby.PlayService/PlaySolo", solo)
        await page.get_by_role("link", name="Overview").click()
        await page.locator("a.row", has_text=name).click()
        await expect(page.locator(".board .seat")).to_have_count(3)
        assert await ann.cards(".board .hand") == []
        await audit()
        await ann.context.close()
    assert ann.errors == []
    assert not faults, "\n".join(faults)
