from tests.lobby.accounts.support import age_proofs, assert_signed_out, link, secure
from tests.lobby.support import TRICK_CALL, refused, until
from trickhall.api.lobby.v1.account_pb2 import ExportAccountRequest
from trickhall.api.lobby.v1.devices_pb2 import SignOutDevicesRequest
from trickhall.services.lobby.accounts.logins import MAX_LOGINS


async def test_a_stolen_device_is_shut_out_of_the_lobby_and_its_table(system, guests, connect):
    (laptop, stranger) = await guests(2)
    await secure(laptop)
    phone = await link(laptop, connect(system, device_name=" My\n\x1b[2Jphone " + "x" * 999))
    await age_proofs(system, laptop)
    stolen, own = await laptop.list_devices()
    assert (stolen.name, stolen.current, own.current) == (
        "My [2Jphone ".ljust(60, "x"),
        False,
        True,
    )
    export = await laptop.accounts.ExportAccount(ExportAccountRequest())
    assert [device.id for device in export.devices] == [stolen.id, own.id]
    assert len(export.account.ways_in) == 1

    await stranger.sign_out_device(stolen.id)
    news = phone.notifications()
    await anext(news)
    with refused("SESSION_ENDED"):
        async with phone.play(await phone.play_solo(TRICK_CALL)) as match:
            await anext(aiter(match))
            for _retry in range(2):
                await laptop.sign_out_device(stolen.id)
            await until(aiter(match), lambda _: False)
    with refused("SESSION_ENDED"):
        await until(news, lambda _: False)
    assert await laptop.list_devices() == [own]


async def test_a_guest_is_not_signed_out_everywhere_by_accident(system, guests, connect):
    (phone,), everywhere = await guests(1), SignOutDevicesRequest(all=True)
    laptop = await link(phone, connect(system))
    with refused("LAST_WAY_IN"):
        await phone.devices.SignOutDevices(everywhere)
    assert len(await laptop.list_devices()) == 2

    await secure(phone)
    assert not (await phone.devices.SignOutDevices(everywhere)).devices
    for device in (phone, laptop):
        await assert_signed_out(device)


async def test_the_stalest_login_makes_way(system, guests, connect):
    (stalest,), newest = await guests(1), connect(system)
    await system.sql(
        "lobby",
        """INSERT INTO sessions (id, player_id, salt, token_hash)
           SELECT gen_random_uuid(), $1, '', '' FROM generate_series(2, $2)""",
        *(stalest.player_id, MAX_LOGINS),
    )
    await link(stalest, newest)
    assert len(await newest.list_devices()) == MAX_LOGINS
    await assert_signed_out(stalest)
