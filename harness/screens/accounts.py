"""Keeping an account, and signing in."""

from .scene import screen


@screen
async def account(scene):
    await scene.open("account")


@screen
async def keep_account(scene):
    await scene.open("profile")
    await scene.click("Keep your account")
    await scene.see("dialog")


@screen
async def password(scene):
    await scene.open("account")
    await scene.click("Add a password")
    await scene.see("[type=password]")


@screen
async def link_a_device(scene):
    await scene.open("account")
    await scene.click("Link a device")
    await scene.see(".qr")


@screen
async def delete_account(scene):
    await scene.open("account")
    await scene.click("Delete account")
    await scene.see("dialog")


@screen
async def guest_left_behind(scene):
    await scene.open("sign-in")


@screen
async def sign_in(scene):
    await scene.open("sign-in")
    await scene.click("Sign in anyway")
    await scene.page.locator(".gate summary").click()


@screen(spends=True)
async def recovery_code(scene):
    await password(scene)
    await scene.page.locator("[type=password]").fill("a long password")
    await scene.click("Save")
    await scene.see(".secret")


@screen(spends=True)
async def proof(scene):
    await scene.visitor.call("lobby.AccountService/SetPassword", {"password": "a long password"})
    query = "UPDATE sessions SET proved_at = NULL WHERE player_id = $1"
    await scene.system.sql("lobby", query, scene.me.id)
    await scene.open("account")
    await scene.click("Link a device")
    await scene.see("dialog [type=password]")


@screen(spends=True)
async def signed_out(scene):
    await scene.visitor.call("lobby.AccountService/SetPassword", {"password": "a long password"})
    await scene.open()
    await scene.visitor.call("lobby.DeviceService/SignOutDevices", {"all": True})
    await scene.see(".gate summary")
