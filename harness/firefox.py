"""The distribution's Firefox, kept to this machine.

It is driven by WebDriver BiDi itself, since Playwright needs a newer Firefox than Debian has.
"""

import asyncio
import json
import os
import socket
import subprocess
from contextlib import asynccontextmanager, suppress
from itertools import count

import aiohttp

from harness.system import eventually, free_port
from trickhall.cli.local.programs import FIREFOX

# Near a corner, where a card's neighbour leaves it free.
SPOT = """(selector) => {
  const element = document.querySelector(selector);
  element?.scrollIntoView({ block: "nearest" });
  const box = element?.getBoundingClientRect();
  const spot = box && { x: Math.round(box.x + 18), y: Math.round(box.y + 20) };
  return spot && element.contains(document.elementFromPoint(spot.x, spot.y)) && spot;
}"""


def _preferences(dead_port):
    """Whatever is not for loopback goes to a proxy that refuses it, and no name is looked up."""
    proxies = {f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")}
    return {
        **proxies,
        **{f"{name}_port": dead_port for name in proxies},
        "network.proxy.type": 1,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "media.peerconnection.ice.proxy_only": True,
        "intl.accept_languages": "en-GB",
        "ui.prefersReducedMotion": 1,
    }


class Tab:
    """`errors` holds its pages' complaints."""

    def __init__(self, connection):
        self.errors = []
        self._connection, self._ids, self._context = connection, count(), None

    async def begin(self):
        await self._send("session.new", capabilities={})
        await self._send("session.subscribe", events=["log.entryAdded"])
        tabs = await self._send("browsingContext.getTree")
        self._context = tabs["contexts"][0]["context"]

    async def open(self, url):
        await self._send(
            "browsingContext.navigate", context=self._context, url=url, wait="complete"
        )

    async def reload(self):
        await self._send("browsingContext.reload", context=self._context, wait="complete")

    async def resize(self, width, height):
        size = {"width": width, "height": height}
        await self._send("browsingContext.setViewport", context=self._context, viewport=size)

    async def evaluate(self, function, argument=None):
        script = f"""const run = {function};
            const got = Promise.resolve(run({json.dumps(argument)}));
            got.then((value) => JSON.stringify(value ?? null))"""
        target = {"context": self._context}
        outcome = await self._send(
            "script.evaluate", expression=f"{{{script}}}", target=target, awaitPromise=True
        )
        assert outcome["type"] == "success", outcome["exceptionDetails"]["text"]
        return json.loads(outcome["result"]["value"])

    async def wait_for(self, function, argument=None):
        return await eventually(lambda: self.evaluate(function, argument))

    async def click(self, selector):
        spot = await self.wait_for(SPOT, selector)
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", **spot}, *presses]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        await self._send("input.performActions", context=self._context, actions=[mouse])

    async def _send(self, method, **params):
        await self._connection.send_json(
            {"id": next(self._ids), "method": method, "params": params}
        )
        while (message := await self._connection.receive_json())["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@asynccontextmanager
async def firefox(profile):
    port = free_port()
    # Bound, so that nothing else takes the port, and not listening.
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        preferences = _preferences(dead_end.getsockname()[1]).items()
        lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences]
        (profile / "user.js").write_text("".join(lines))
        process = await asyncio.create_subprocess_exec(
            *(FIREFOX.find(), "--headless", "--no-remote", "--profile", profile),
            *("--remote-debugging-port", str(port), "about:blank"),
            # With this, Firefox stops dead rather than connect to another machine.
            env=os.environ | {"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1", "HOME": str(profile)},
            stdout=subprocess.DEVNULL,
        )
        try:
            async with aiohttp.ClientSession() as http:

                async def connect():
                    with suppress(aiohttp.ClientError):
                        return await http.ws_connect(f"ws://127.0.0.1:{port}/session")

                tab = Tab(await eventually(connect, 90))
                await tab.begin()
                yield tab
        finally:
            with suppress(ProcessLookupError):
                process.terminate()
            await process.wait()
