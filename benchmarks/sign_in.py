"""Signing in by each way in that the server checks by itself, and refreshing."""

from benchmarks.bench import milliseconds
from harness.authenticator import Passkey
from harness.figures import percentile
from trickhall.api.lobby.v1.sign_in_pb2 import BeginPasskeySignInRequest
from trickhall.api.lobby.v1.ways_in_pb2 import BeginNewPasskeyRequest
from trickhall.client import Client, Credential

ROUNDS = 200
NAME, PASSWORD = "Regular", "long enough"


async def measure(bench):
    async with bench.system() as system:
        await system.start("lobby", "table", rate_limit_factor=100)
        async with Client(system.address) as owner, Client(system.address) as device:
            await owner.sign_in_as_guest()
            await owner.set_password(PASSWORD, sign_in_name=NAME)
            passkey = Passkey()
            begun = await owner.ways_in.BeginNewPasskey(BeginNewPasskeyRequest())
            await owner.add_way_in(passkey.create(begun.options_json))

            async def as_guest():
                return await milliseconds(device.sign_in_as_guest())

            async def by_password():
                return await milliseconds(device.sign_in(NAME, PASSWORD))

            async def show_passkey():
                begun = await device.signing_in.BeginPasskeySignIn(BeginPasskeySignInRequest())
                await device.sign_in_with(passkey.get(begun.options_json))

            async def by_passkey():
                return await milliseconds(show_passkey())

            async def by_link_code():
                code = (await device.new_link_code()).code
                return await milliseconds(device.sign_in_with(Credential(code=code)))

            async def by_recovery_code():
                code = await device.new_recovery_code()
                return await milliseconds(device.sign_in_with(Credential(code=code)))

            async def refresh():
                session = device.connection.credentials
                return await milliseconds(session.renew(device.login.access_token))

            for name, timed in (
                ("signing in as a guest", as_guest),
                ("signing in with a password", by_password),
                ("signing in with a passkey, both calls", by_passkey),
                ("signing in with a link code", by_link_code),
                ("signing in with a recovery code", by_recovery_code),
                ("refreshing", refresh),
            ):
                times = [await timed() for _ in range(ROUNDS)]
                bench.report(f"{name}, p99", percentile(times, 0.99), "ms", under=50)
