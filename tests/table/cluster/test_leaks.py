from harness.census import take_census
from harness.churn import churn
from harness.system import eventually


async def test_ended_matches_leave_nothing_behind(own_system):
    server = own_system.add("table", "ai")
    server.program = ["harness.census"]
    await server.start()
    await churn(own_system, 1)
    baseline = await take_census(server)

    await churn(own_system, 150)

    async def back_at_baseline():
        # The lease's ticks and the pool's connections come and go, each with a timer.
        census = await take_census(server)
        ours = [census[kind] for kind in ("LiveMatch", "Session", "Viewer")]
        return not any(ours) and all(census[kind] <= baseline[kind] + 15 for kind in census)

    assert await eventually(back_at_baseline)
