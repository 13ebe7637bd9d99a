"""OpenID Connect from the browser, against `oidc-provider-mock` on loopback."""

import pytest
from playwright.async_api import expect

from harness.openid import mock_provider

pytestmark = pytest.mark.long


@pytest.fixture
async def site(own_system):
    with mock_provider() as issuer:
        providers = own_system.folder / "providers.toml"
        providers.write_text(
            f'[mock]\nname = "Mock"\nissuer = "{issuer}"\n'
            'client_id = "web"\nclient_secret = "secret"\n'
        )
        process = own_system.add(oidc_providers=providers)
        process.settings["public_url"] = own_system.url
        await process.start()
        yield own_system


async def goes_through_provider(visitor, subject):
    await visitor.button("Continue with Mock").click()
    await visitor.page.locator("input[name=sub]").first.fill(subject)
    await visitor.button("Authorize").click()


async def test_a_provider_keeps_a_guest_signs_them_in_elsewhere_and_proves_them(visit, site):
    me, elsewhere = await visit(), await visit("account")
    await me.open("sign-in")
    await me.button("Continue with Mock").click()
    await me.button("Deny").click()
    await expect(me.page.get_by_role("alert")).to_contain_text("was not completed")
    await goes_through_provider(me, "first")
    await me.button("Use it for this guest").click()
    await me.button("I have saved it").click()
    assert me.page.url == f"{site.url}/#/account"

    await goes_through_provider(elsewhere, "first")
    await elsewhere.button("Sign in as that player").click()
    await expect(elsewhere.page.locator(".me")).to_have_text(
        await me.page.locator(".me").inner_text()
    )

    await site.sql("lobby", "UPDATE sessions SET proved_at = NULL")
    await me.button("Delete account").click()
    await me.button("Delete for good").click()
    await goes_through_provider(me, "someone else")
    await expect(me.page.get_by_role("alert")).to_have_text("That is not one of your ways in.")
    await me.button("Delete account").click()
    await me.button("Delete for good").click()
    await goes_through_provider(me, "first")
    await expect(me.page.get_by_role("alert")).to_contain_text("You can now make that change")
    await me.button("Delete account").click()
    await me.button("Delete for good").click()
    await expect(me.page.get_by_text("Your account has been deleted")).to_be_visible()
