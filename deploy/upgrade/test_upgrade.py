import asyncio
import time

import pytest

from harness.browser import chromium
from harness.gateway import Gateway
from trickhall.runtime.database import has_schema
from trickhall.runtime.host import installed_services

from .rollout import NEW, OLD, Replicas, old_command, old_crowd
from .tabs import Tab
from .verdicts import check_matches, check_rebuilds, longest_pause

# Going up and then down in one order has each service meet each other one of both releases.
ORDER = ["lobby", "web", "voice", "ranking", "replay", "ai", "table"]
ROLLOUTS = [(NEW, ORDER), (OLD, ORDER), (NEW, ORDER[::-1])]
# What must be gone through while a service's two releases are up. All the rest goes on too.
USES = {
    "lobby": ["ranked", "room", "accounts"],
    "table": ["ranked", "walkout", "room"],
    "ranking": ["walkout", "room"],
    "voice": ["room"],
}
SAMPLED_EVERY = 5

ADD_A_COLUMN_EVERYWHERE = """
    SELECT format('ALTER TABLE %I ADD COLUMN added_later text', tablename)
    FROM pg_tables WHERE schemaname = current_schema()
"""


@pytest.mark.timeout(900)
async def test_an_upgrade_a_rollback_and_another_upgrade_lose_nothing(own_system):
    system, replicas, began = own_system, Replicas(own_system), time.monotonic()
    assert sorted(ORDER) == installed_services()

    def tell(step):
        print(f"{time.monotonic() - began:4.0f} s  {step}", flush=True)

    tell(f"starting {OLD}, and filling it")
    await asyncio.gather(*(process.start() for process in replicas.of[OLD].values()))
    async with (
        old_crowd(system, replicas) as crowd,
        Gateway(system) as gateway,
        chromium() as browser,
    ):
        gateway.is_direct = False
        await crowd.ask("begin")
        left_open, reloaded, profile, _ = await asyncio.gather(
            Tab.open(browser, gateway.url),
            Tab.open(browser, gateway.url),
            old_command(system, "profile", "--as", "Terminal"),
            crowd.ask("lose_to_a_leavers_bot"),
        )
        name = await name_of(system, reloaded.player_id)
        await crowd.go_through()

        for release, order in ROLLOUTS:
            # The other tab has this release's page by the rollback, and a match on its sockets.
            playing = [left_open, reloaded] if release == OLD else [left_open]
            await asyncio.gather(crowd.ask("hold"), *(tab.deal() for tab in playing))
            # Of the last release, only web serves HTTP.
            gateway.is_direct = False
            for service in order:
                tell(f"replacing {service} with {release}")
                async with replicas.side_by_side(service, release):
                    await crowd.go_through(*USES.get(service, ["solo"]))
            if release == NEW:
                gateway.is_direct = True
                gateway.cut(1)
            tell("finishing the matches that were begun before")
            again, _, match_id, *_ = await asyncio.gather(
                old_command(system, "profile", "--as", "Terminal"),
                crowd.ask("resume"),
                *(tab.play_out() for tab in playing),
            )
            await reloaded.reload_as(name)
            assert again == profile
            if release == OLD and await reloaded.page.context.cookies():
                await reloaded.become_another_guest()
            seated = await old_command(system, "replay", "show", "--json", match_id)
            assert left_open.player_id in seated
            tell("looking for accounts, matches, ratings and messages")
            await crowd.ask("look_around", release, SAMPLED_EVERY)

        tell("adding a column to every table, as the next release may")
        for service in filter(has_schema, ORDER):
            for (statement,) in await system.sql(service, ADD_A_COLUMN_EVERYWHERE):
                await system.sql(service, statement)
        await crowd.go_through()
        await crowd.go_through("room", "accounts", "solo")
        told = await crowd.ask("stop")

        tell("checking the log, and rebuilding ranking and replay")
        matches = await check_matches(system, told)
        pause = await longest_pause(system)
        await check_rebuilds(system)
        # The slower the machine, the more people have come by now.
        await crowd.ask("look_around", NEW, 1, patience=None)

    assert not replicas.errors()
    moves = sum(map(len, told["confirmed"].values()))
    tell(f"{told['people']} people, {matches} matches and {moves:,} confirmed moves are all there")
    tell("a rated match stood still for {:.1f} s at most, from {} to {}".format(*pause))


async def name_of(system, player_id):
    ((name,),) = await system.sql("lobby", "SELECT name FROM players WHERE id = $1", player_id)
    return name
