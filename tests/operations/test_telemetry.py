import json
import random
import re

import pytest
from opentelemetry import trace

from harness.hardened import scrape
from harness.monitoring import alert_rules, dashboard_queries
from harness.system import eventually
from harness.tables import start_table, until
from trickhall.api.game.v1.game_pb2 import PHASE_SEVEN
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE
from trickhall.client import Client
from trickhall.client.notation import move_from_text
from trickhall.rules import Game, Rules
from trickhall.wire.refusal import Refusal
from trickhall.wire.values import encode_rules

SHORT = Rules(Game.DEBERC, 3, target=0)


def sampled_by_the_client():
    ids = random.SystemRandom()
    flags = trace.TraceFlags(trace.TraceFlags.SAMPLED)
    context = trace.SpanContext(ids.getrandbits(128), ids.getrandbits(64), False, flags)
    return trace.use_span(trace.NonRecordingSpan(context))


def paths_in(collector, client_span):
    """Each span of the trace, as the names on the way to it from the client's."""
    context = client_span.get_span_context()
    ours = [pair for pair in collector.spans if pair[1].trace_id == context.trace_id.to_bytes(16)]

    def below(parent_id, path):
        for service, span in ours:
            if span.parent_span_id == parent_id:
                step = (*path, f"{service.removeprefix('trickhall-')}: {span.name}")
                yield step
                yield from below(span.span_id, step)

    return set(below(context.span_id.to_bytes(8), ()))


async def play_traced(table):
    """Plays seat 0 to the end, and returns the client's span and the phase of each move."""
    moves = []
    async with table.stream(0) as match:
        async for _ in match:
            if match.view.turn.legal:
                with sampled_by_the_client() as span:
                    moves.append((span, match.view.deal.phase))
                    await match.act(match.view.turn.legal[0])
    return moves


async def test_a_trace_follows_a_move_to_a_bots_answer_and_the_end_to_its_rating(
    hardened, collector
):
    table = await start_table(hardened, SHORT, people=1, mode=MODE_MATCHMADE)

    (first, _), *_, (last, _) = await play_traced(table)

    answered = {
        ("table: move", "table: commit"),
        ("table: move", "table: bot move", "ai: think"),
        ("table: move", "table: bot move", "table: commit"),
    }
    await eventually(lambda: answered <= paths_in(collector, first))
    rated = {"ranking: project ranking", "replay: project replay"}
    await eventually(lambda: rated <= {path[-1] for path in paths_in(collector, last)})
    attributes = {each.key for _, span in collector.spans for each in span.attributes}
    assert attributes == {"trickhall.match", "trickhall.version"}
    assert all(span.parent_span_id for _, span in collector.spans)

    def logged_end():
        lines = [line for p in hardened.processes for line in p.log.splitlines()]
        return [entry for entry in map(json.loads, lines) if entry.get("match_id") == table.id]

    (entry,) = await eventually(logged_end)
    assert entry["trace_id"] == trace.format_trace_id(last.get_span_context().trace_id)


async def test_the_server_samples_by_itself_and_no_span_tells_who_holds_the_seven(
    own_system, collector
):
    server = own_system.add("table")
    server.variables = {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, "OTEL_SERVICE_NAME": "alone"}
    await server.start()
    known = len(collector.spans)
    moved, swapped = set(), set()
    while not swapped:
        table = await start_table(own_system, Rules(Game.DEBERC, 4), people=1, seven_window=0.01)
        async with table.stream(0) as match:
            async for update in match:
                if any(event.HasField("seven_swapped") for event in update.events):
                    swapped.add((table.id, update.version))
                if swapped and moved:
                    break
                if match.view.turn.legal:
                    is_seven = match.view.deal.phase == PHASE_SEVEN
                    version = await match.act(match.view.turn.legal[0])
                    (swapped if is_seven else moved).add((table.id, version))
    await server.stop()

    spans = [span for service, span in collector.spans[known:] if service == "alone"]
    del collector.spans[known:]
    traced = {
        (span.attributes[0].value.string_value, span.attributes[1].value.int_value)
        for span in spans
        if span.attributes
    }
    assert moved <= traced
    assert not swapped & traced


async def test_every_metric_that_the_alerts_and_the_dashboard_name_is_exported(hardened):
    routes = hardened.routes()
    async with Client(routes["lobby"], routes=routes, ca_file=hardened.authority) as client:
        await client.sign_in_as_guest()
        async with client.play(await client.find_match(encode_rules(Rules(Game.DEBERC, 2)))) as m:
            await m.leave()
    table = await start_table(hardened, SHORT, people=1)
    async with table.stream(0) as match:
        await until(match, lambda view: view.turn.legal)
        with pytest.raises(Refusal):
            await match.act(move_from_text("bid 9"))
    await table.play_out()

    ports = [process.variables["OTEL_EXPORTER_PROMETHEUS_PORT"] for process in hardened.processes]
    samples = [sample for port in ports for sample in await scrape(port)]

    def total(name, **labels):
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    queries = " ".join([*dashboard_queries(), *(rule["expr"] for rule in alert_rules())])
    assert set(re.findall(r"\b(?:trickhall|process)_\w+", queries)) <= {s.name for s in samples}
    assert set(re.findall(r'(\w+)="(\w+)"', queries)) <= {
        p for s in samples for p in s.labels.items()
    }
    assert total("trickhall_owned_shards") == 256
    for use in ("messages", "feeds"):
        assert total("trickhall_nats_connected", process="trickhall-table", use=use) == 2
    assert total("trickhall_refusals_total", reason="WRONG_PHASE") == 1
    for timed in ("move", "commit", "bot_think", "matchmaking_wait", "call"):
        assert total(f"trickhall_{timed}_seconds_count") > 0, timed
    assert not [s for s in samples if re.search(r"[0-9a-f-]{32}", " ".join(s.labels.values()))]


def test_every_alert_says_what_to_do():
    for rule in alert_rules():
        assert len(rule["annotations"]["description"].splitlines()) >= 2, rule["alert"]
