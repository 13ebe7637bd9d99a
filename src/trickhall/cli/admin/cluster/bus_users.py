"""Each service's NATS user, and the subjects that it may use."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from trickhall.runtime.bus import BOT_SUBJECT, KEEP_SUBJECT, RECALL_SUBJECT, inbox_of
from trickhall.runtime.feeds import ACCOUNTS_FEED, LOG_FEED, RESULTS_FEED, Feed
from trickhall.runtime.host import process_name


class Needs(NamedTuple):
    writes: tuple[Feed[Any], ...] = ()
    follows: tuple[Feed[Any], ...] = ()
    publishes: tuple[str, ...] = ()
    subscribes: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()


_RELAY = "trickhall.relay.*"
_TALK = "trickhall.voice.>"
_REVIEWS = (KEEP_SUBJECT, RECALL_SUBJECT)

NEEDS = {
    "table": Needs(
        writes=(LOG_FEED, RESULTS_FEED), publishes=(_RELAY, BOT_SUBJECT), subscribes=(_RELAY,)
    ),
    "lobby": Needs(writes=(ACCOUNTS_FEED,), follows=(RESULTS_FEED,)),
    "ranking": Needs(follows=(RESULTS_FEED, ACCOUNTS_FEED)),
    "replay": Needs(follows=(LOG_FEED, ACCOUNTS_FEED), answers=_REVIEWS),
    "voice": Needs(follows=(ACCOUNTS_FEED,), publishes=(_TALK,), subscribes=(_TALK,)),
    "ai": Needs(publishes=_REVIEWS, answers=(BOT_SUBJECT,)),
}


def users_config(passwords: Mapping[str, str]) -> str:
    """The `authorization` block of a NATS server's configuration."""
    users = [
        {"user": service, "password": passwords[service], "permissions": _permissions(service)}
        for service in NEEDS
    ]
    return f"authorization: {json.dumps({'users': users}, indent=2)}\n"


def routes_config(password: str, hosts: list[str]) -> str:
    """The part of the `cluster` block by which NATS servers know each other."""
    routes = [f"nats://route:{password}@{host}:6222" for host in hosts]
    login = {"user": "route", "password": password}
    return f"authorization: {json.dumps(login)}\nroutes: {json.dumps(routes)}\n"


def _permissions(service: str) -> dict[str, object]:
    needs = NEEDS[service]
    publish = [*needs.publishes]
    for feed in needs.writes:
        publish += [feed.subject, f"$JS.API.STREAM.CREATE.{feed.stream}"]
    # Named one by one, because JetStream's API reads any stream whatever may be subscribed to.
    for feed in needs.follows:
        consumer = f"{feed.stream}.{service}"
        publish += [
            f"$JS.API.CONSUMER.CREATE.{consumer}.{feed.subject}",
            f"$JS.API.CONSUMER.INFO.{consumer}",
            f"$JS.API.CONSUMER.MSG.NEXT.{consumer}",
            f"$JS.ACK.{consumer}.>",
        ]
    assert publish, "an empty list would allow anything"
    inbox = f"{inbox_of(process_name([service]))}.>"
    return {
        "publish": {"allow": publish},
        "subscribe": {"allow": [*needs.subscribes, *needs.answers, inbox]},
        # While a replica changes its queue group, it may be sent a request twice.
        **({"allow_responses": {"max": 2}} if needs.answers else {}),
    }
