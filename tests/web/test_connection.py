"""The page's sockets, on a network that misbehaves."""

import asyncio

import pytest
from playwright.async_api import expect

from harness.system import eventually
from trickhall.api.table.v1.table_pb2 import PlayRequest, PlayResponse
from trickhall.wire.refusal import rate_limited

from .test_together import chat_of, gather, say

MESSAGE, OPEN, END, HEAD = b"\0", b"\1", b"\3", 5
COUNT_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    sockets.push(this);
  }
};
"""
OPEN_SOCKETS = "sockets.filter(s => s.readyState < 2).map(s => s.protocol + ' ' + s.url).sort()"
PLAY_BESIDE_THE_PAGE = """async () => {
  const { Client } = await import("/sdk/index.js");
  const client = new Client(location.origin, { cookies: true });
  const playerId = await client.ensureSignedIn();
  const rules = { game: "GAME_DEBERC", target: "TARGET_SINGLE_DEAL" };
  const settings = { botPace: "0s", sevenWindow: "0.01s" };
  const match = client.play(await client.playSolo(rules, { settings }));
  for await (const _ of match) {
    const [move] = match.view.turn.legal;
    if (move) await match.act(move);
  }
  return [playerId, match.view.result.ending];
}"""


async def meddle(visitor, service, answer):
    """Where `answer` gives a frame for one of the page's, the server never sees that."""

    def connect(page_end):
        server = page_end.connect_to_server()
        page_end.on_message(
            lambda frame: page_end.send(own) if (own := answer(frame)) else server.send(frame)
        )

    await visitor.page.route_web_socket(f"**/socket/{service}", connect)
    await visitor.page.reload()


@pytest.mark.long
async def test_a_table_with_chat_and_voice_has_two_sockets_and_its_chat_comes_back(visit, site):
    host, guest = await gather(visit)
    await host.page.add_init_script(COUNT_SOCKETS)
    await host.page.reload()
    ended = []

    def too_late_for_the_first_chat(frame):
        if frame.startswith(OPEN) and b"WatchChat" in frame and not ended:
            ended.append(frame)
            return END + frame[1:HEAD] + b'{"code": "UNAVAILABLE", "reason": "TRY_AGAIN"}'
        return None

    await meddle(guest, "lobby", too_late_for_the_first_chat)
    await eventually(lambda: ended)
    await host.button("Join voice").click()
    await expect(host.button("Leave voice")).to_be_visible()
    await host.button("Start").click()
    await expect(host.page.get_by_role("timer")).to_be_visible()
    await say(host, "Still there?")
    await expect(chat_of(guest)).to_contain_text("Still there?")
    await expect(host.button("Leave voice")).to_be_visible()
    address = f"trickhall.v1.proto {site.url.replace('http', 'ws')}/socket"
    assert await host.page.evaluate(OPEN_SOCKETS) == [f"{address}/lobby", f"{address}/table"]


async def test_a_move_refused_as_too_fast_is_made_after_all(visit, site):
    me = await visit("rules")
    commands = []

    def refuse_the_first_move(frame):
        if frame.startswith(MESSAGE):
            command = PlayRequest.FromString(frame[HEAD:]).command
            if command.id and commands.append(command) is None and len(commands) == 1:
                refusal = rate_limited("too fast", 0.1).to_message(command.id)
                return frame[:HEAD] + PlayResponse(refusal=refusal).SerializeToString()
        return None

    await meddle(me, "table", refuse_the_first_move)
    await me.sit_at(site, "bella", "--moves=all")
    await me.turn()
    await me.move()
    await expect(me.button("Last trick")).to_be_enabled()
    assert commands[0] == commands[1]


@pytest.mark.long
async def test_a_page_reloads_when_its_server_has_gone_back_to_a_release_without_sockets(visit):
    me = await visit("rules")
    await me.page.route_web_socket("**/socket/*", lambda end: asyncio.create_task(end.close()))
    await me.page.reload()
    async with me.page.expect_event("load"):
        await me.page.route("**/sdk/socket.js", lambda route: route.fulfill(status=404), times=1)


async def test_a_script_at_the_servers_origin_plays_as_the_pages_player(visit):
    me = await visit("rules")
    played = await me.page.evaluate(PLAY_BESIDE_THE_PAGE)
    assert played == [(await me.login())["playerId"], "ENDING_FINISHED"]
