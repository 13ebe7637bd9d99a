"""Keeping an account, coming back to it, and leaving it."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from harness.browser import PHONE, QUICK
from harness.past_matches import append_to_log, past_match
from harness.system import eventually
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE
from trickhall.client import Client
from trickhall.rules import Game, Rules

PASSWORD = "correct horse battery"
OFFER = """async () => {
  const offer = (await import("./js/account/offer.js")).offerToKeep(true);
  if (offer) document.querySelector("main").append(offer);
  return Boolean(offer);
}"""
# The answer has set its cookie by the time that the page is held up.
STALLING_GUEST = """
const send = fetch;
window.fetch = async (...request) => {
  const answer = await send(...request);
  if (answer.url.endsWith("SignInAsGuest")) await new Promise((go) => (window.resume = go));
  return answer;
};
"""
THE_PAGE = re.compile(r":\d+/$")
BACK_AS_THE_PAGE_GOES = """() => {
  window.isOld = true;
  addEventListener("beforeunload", () => setTimeout(() => history.back(), 100), { once: true });
}"""


def heading(visitor):
    return visitor.page.get_by_role("heading", level=1)


def link(visitor, name):
    return visitor.page.get_by_role("link", name=name, exact=True)


async def name_of(visitor):
    return (await visitor.call("lobby.AccountService/GetAccount"))["account"]["profile"]["name"]


async def is_signed_in_as(visitor, name):
    """The page that signed in shows the name too, until it has been loaded again."""
    await expect(visitor.page.locator("body:not(:has(.gate)) .me")).to_have_text(name)


async def saves_recovery_code(visitor):
    code = await visitor.page.locator(".secret").inner_text()
    await visitor.page.mouse.click(1, 1)  # A stray press beside it leaves it open.
    async with visitor.page.expect_response(lambda r: r.ok and "ConfirmRecoveryCode" in r.url):
        await visitor.button("I have saved it").click()
    return code


async def secured(visit):
    me = await visit("account")
    await me.call("lobby.AccountService/SetPassword", {"password": PASSWORD})
    await me.page.reload()
    return me, await name_of(me)


async def signs_in(visitor, name, password=PASSWORD):
    await visitor.page.get_by_label("Sign-in name").fill(name)
    await visitor.page.get_by_label("Password", exact=True).fill(password)
    await visitor.page.keyboard.press("Enter")


async def types_code(visitor, code):
    await visitor.page.get_by_text("have a code?").click()
    await visitor.page.get_by_label("Code", exact=True).fill(code)
    await visitor.button("Use the code").click()


async def confirms(visitor, name):
    await visitor.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()


async def lets_proof_lapse(visitor, site):
    query = "UPDATE sessions SET proved_at = NULL WHERE player_id = $1"
    await site.sql("lobby", query, (await visitor.login())["playerId"])


async def slow_down(visitor, address, seconds):
    async def late(route):
        await asyncio.sleep(seconds)
        await route.fallback()

    await visitor.context.route(address, late)


async def test_an_account_moves_to_another_browser_and_is_deleted_there(visit, site):
    me, elsewhere = await visit("profile"), await visit(**PHONE)
    sign_in_name = await name_of(me)
    await me.button("Keep your account").click()
    await me.button("Add a password").click()
    await expect(me.page.get_by_label("Sign-in name")).to_have_value(sign_in_name)
    await me.page.get_by_label("New password").fill(PASSWORD)
    await me.button("Save").click()
    await saves_recovery_code(me)
    await me.page.wait_for_function(
        "() => JSON.parse(localStorage['trickhall.account']).hasRecoveryCode"
    )

    second_tab = await me.context.new_page()
    await second_tab.goto(me.page.url)
    await me.button("Choose an avatar").click()
    await me.button("Avatar 100").click()
    await me.button("Change name").click()
    await me.page.get_by_label("Name", exact=True).fill("Moderator")
    await me.button("Save").click()
    await expect(me.page.get_by_role("alert")).to_contain_text("taken for staff")
    await me.page.get_by_label("Name", exact=True).fill(name := f"Zoë {sign_in_name[-8:]}")
    await me.button("Save").click()
    await expect(second_tab.get_by_role("heading", level=1)).to_have_text(name)
    await expect(second_tab.get_by_text(f"You sign in as {sign_in_name}.")).to_be_visible()

    await expect(link(elsewhere, "Sign in")).to_be_in_viewport()
    await link(elsewhere, "Sign in").click()
    await signs_in(elsewhere, sign_in_name, "not the password")
    await expect(elsewhere.page.get_by_role("alert")).to_contain_text("password is wrong")
    await signs_in(elsewhere, sign_in_name)
    await is_signed_in_as(elsewhere, name)
    account = (await elsewhere.call("lobby.AccountService/GetAccount"))["account"]
    assert account["profile"]["avatar"] == 100

    await lets_proof_lapse(elsewhere, site)
    await elsewhere.open("account")
    await elsewhere.button("Delete account").click()
    await elsewhere.button("Delete for good").click()
    await elsewhere.page.get_by_role("textbox", name="Password").fill(PASSWORD)
    await elsewhere.button("Confirm").click()
    await expect(heading(elsewhere)).to_have_text("Your account has been deleted")
    await expect(heading(me)).to_have_text(re.compile("has been deleted|been signed out"))
    await elsewhere.button("Play as a new guest").click()
    await expect(elsewhere.page.locator(".me")).to_contain_text("Guest")


async def test_a_stored_login_moves_into_a_cookie_and_outlasts_the_storage(visit, http, site):
    guest = f"{site.url}/api/trickhall.lobby.v1.AccountService/SignInAsGuest"
    async with http.post(guest) as response:
        before = await response.json()
    me = await visit(saved=QUICK | {"login": before["login"]})
    await me.page.wait_for_function(
        "() => !localStorage['trickhall.login'].includes('refreshToken')"
    )
    assert await me.page.evaluate("document.cookie") == ""
    await me.page.evaluate("localStorage.clear()")
    await me.page.reload()
    await is_signed_in_as(me, before["account"]["profile"]["name"])


async def test_one_tap_keeps_a_guest_with_a_passkey_even_from_the_numeric_address(visit, site):
    me = await visit("account")
    name = await name_of(me)
    await me.add_authenticator()
    await me.button("Keep it with a passkey").click()
    await saves_recovery_code(me)
    assert me.page.url.startswith("http://localhost:")
    await is_signed_in_as(me, name)

    await lets_proof_lapse(me, site)
    await me.button("New code").click()
    await confirms(me, "New code")
    await me.button("Use your passkey").click()
    await saves_recovery_code(me)
    await expect(me.button("Remove: Passkey")).to_have_count(0)

    await me.button("Sign out").first.click()
    await confirms(me, "Sign out")
    await expect(heading(me)).to_have_text("You are signed out")
    await me.button("Sign in with a passkey").click()
    await is_signed_in_as(me, name)
    await me.open()
    await is_signed_in_as(me, name)


async def test_a_device_signed_out_in_mid_match_is_told_and_returns_to_its_seat(visit, site):
    me, name = await secured(visit)
    phone = await visit("sign-in")
    await signs_in(phone, name)
    await is_signed_in_as(phone, name)
    await phone.sit_at(site, "bella")
    await phone.turn()
    hand = await phone.cards(".hand")

    await me.page.reload()
    await me.button("Sign out all others").click()
    await confirms(me, "Sign out")
    await expect(heading(phone)).to_have_text("You have been signed out")
    await phone.page.evaluate("localStorage.clear()")
    await phone.page.reload()
    await expect(heading(phone)).to_have_text("You have been signed out")
    await signs_in(phone, name)
    await expect(phone.page.locator(".hand img.card")).to_have_count(len(hand))
    assert await phone.cards(".hand") == hand


@pytest.mark.long
async def test_a_passkey_is_made_by_the_page_that_stays_and_not_one_that_is_going(visit):
    me = await visit("account")
    await me.add_authenticator()
    await slow_down(me, THE_PAGE, seconds=1)
    await slow_down(me, "**/BeginNewPasskey", seconds=2)
    await me.button("Keep it with a passkey").click()
    await saves_recovery_code(me)
    await expect(me.button("Add a passkey")).to_be_visible()


@pytest.mark.long
async def test_going_back_just_after_signing_in_keeps_no_stale_page(visit):
    (_, name), me = await secured(visit), await visit("rules")
    await me.open("sign-in")
    await me.page.evaluate(BACK_AS_THE_PAGE_GOES)
    await slow_down(me, THE_PAGE, seconds=1)
    await signs_in(me, name)
    await me.page.wait_for_function("() => !window.isOld")
    await is_signed_in_as(me, name)


@pytest.mark.long
async def test_a_refresh_that_stalls_across_a_reload_and_arrives_last_loses_nobody(visit, http):
    me = await visit("rules")
    name, stalled = await name_of(me), asyncio.get_running_loop().create_future()

    async def stall(route):
        stalled.set_result((route.request, await me.context.cookies()))

    async def returns_with_a_dead_token():
        login = json.dumps(await me.login() | {"accessToken": "a.b.c"})
        await me.page.evaluate("login => localStorage['trickhall.login'] = login", login)
        await me.page.reload()

    await me.page.route("**/Refresh", stall, times=1)
    await returns_with_a_dead_token()
    request, cookies = await stalled
    for _ in range(3):
        await returns_with_a_dead_token()
        assert await name_of(me) == name
    headers = {"origin": me.url, "cookie": "; ".join(f"{c['name']}={c['value']}" for c in cookies)}
    async with http.post(request.url, data=request.post_data, headers=headers) as late:
        assert late.status == 200
    await returns_with_a_dead_token()
    assert await name_of(me) == name


@pytest.mark.long
async def test_tabs_opened_together_are_one_guest(visit):
    me = await visit("sign-in")
    tabs = [await me.context.new_page() for _ in range(3)]
    await asyncio.gather(*(tab.goto(me.url) for tab in tabs))

    async def agree():
        names = {await tab.locator(".me").text_content() for tab in [me.page, *tabs]}
        return len(names) == 1 and names.pop().startswith("Guest")

    await eventually(agree)


@pytest.mark.long
async def test_a_guest_whom_another_tab_finds_first_is_kept(visit):
    me = await visit("sign-in")
    slow = await me.context.new_page()
    await slow.add_init_script(STALLING_GUEST)
    await slow.goto(me.url)
    await slow.wait_for_function("() => 'resume' in window")
    await me.open("profile")
    await slow.evaluate("resume()")

    await slow.get_by_role("region", name="Deberc").wait_for()
    await expect(slow.locator(".me")).to_have_text(await name_of(me))


@pytest.mark.long
async def test_a_link_brings_a_device_in_once_and_asks_a_guest_with_progress_first(visit, site):
    me, phone = await visit("account"), await visit("rules")
    await phone.call("lobby.PlayService/PlaySolo", {"rules": {"game": "GAME_DEBERC"}})
    await me.button("Link a device").click()
    code = await me.page.locator(".secret").inner_text()
    assert await me.page.get_by_alt_text("QR code").evaluate("qr => qr.decode().then(() => true)")
    await phone.open(f"link/{code}")
    await expect(phone.page.get_by_text("leaves this guest's progress behind")).to_be_visible()
    await phone.button("Sign in anyway").click()
    await phone.button("Sign in on this device").click()
    await expect(me.page.get_by_role("alert")).to_have_text("The device is linked.")
    await is_signed_in_as(phone, await name_of(me))
    await expect(phone.page.get_by_role("dialog")).to_contain_text("Keep your account")

    latecomer = await visit("sign-in")
    await types_code(latecomer, code)
    await expect(latecomer.page.get_by_role("alert")).to_contain_text("has been used")


@pytest.mark.long
async def test_a_forgotten_password_is_got_round_by_a_recovery_code_or_a_reset(visit, site):
    me, name = await secured(visit)
    await me.button("New code").click()
    await me.page.locator(".secret").wait_for()
    await me.page.reload()
    code = await saves_recovery_code(me)

    new_phone = await visit("sign-in")
    await types_code(new_phone, f" {code.lower()} ")
    assert await saves_recovery_code(new_phone) != code
    await is_signed_in_as(new_phone, name)
    await expect(heading(me)).to_have_text("You have been signed out")

    reset = await site.command("admin", "reset", name)
    assert reset.returncode == 0, reset.stderr
    await types_code(me, re.search(r"\w{4}(-\w{4})+(?=\s)", reset.stdout)[0])
    await expect(me.page.get_by_role("dialog")).to_contain_text("Keep your account")
    await is_signed_in_as(me, name)


@pytest.mark.long
async def test_a_guests_profile_offers_signing_in_without_scrolling_on_a_phone(visit):
    me = await visit("profile", **PHONE)
    await expect(link(me, "Sign in")).to_be_in_viewport(ratio=1)


@pytest.mark.long
async def test_signing_in_and_the_profile_do_without_ranking(visit):
    (_, name), me = await secured(visit), await visit()
    await me.context.route("**/trickhall.ranking.*/*", lambda route: route.abort())
    await me.open("profile")
    await link(me, "Sign in").click()
    await me.button("Sign in anyway").click()
    await signs_in(me, name)
    await is_signed_in_as(me, name)


@pytest.mark.long
async def test_even_a_banned_player_downloads_matches_and_rating_history(visit, site):
    me, rules = await visit("account"), Rules(Game.TRICK_CALL, 2)
    async with Client(site.address) as rival:
        await rival.sign_in_as_guest()
        people = [(await me.login())["playerId"], rival.player_id]
    entry = past_match(rules, people, mode=MODE_MATCHMADE)
    await append_to_log(site, [entry])
    match_id = {"matchId": entry.ended.setup.match_id}
    await me.call("ranking.RankingService/GetMatchReport", match_id)
    await me.call("replay.ReplayService/GetMatch", match_id)
    banned = await site.command("admin", "ban", people[0], "--reason", "spam")
    assert banned.returncode == 0, banned.stderr
    await me.open("profile")
    await me.page.reload()
    await expect(me.page.locator("dialog blockquote")).to_have_text("spam")
    await me.button("I have read this").click()
    await link(me, "Account").click()
    async with me.page.expect_download() as download:
        await me.button("Download my data").click()
    export = json.loads((await (await download.value).path()).read_text())
    assert len(export["replay"]["matches"]) == 1
    assert len(export["ranking"]["rating_histories"][0]["matches"]) == 1


async def test_a_guest_is_offered_to_keep_the_account_once(visit):
    me = await visit("rules")
    assert await me.page.evaluate(OFFER)
    await me.button("Other ways").click()
    await expect(me.button("Add a password")).to_be_visible()
    await me.page.reload()
    assert not await me.page.evaluate(OFFER)
