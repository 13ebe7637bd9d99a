"""The gateway's objects, against what Gateway API, Envoy Gateway and Traefik ask of them."""

import copy
import json
from pathlib import Path

import pytest
import yaml

from harness.gateway import owner_of
from harness.system import ROOT
from tests.runtime.contract import private_paths
from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.http.methods import public_methods
from trickhall.runtime.http.router import SOCKET_PATHS
from trickhall.runtime.http.settings import WebSettings

from .manifests import APPS, BROWSERS, GATEWAY_API, Manifests
from .tools import run

PODS = ["10.244.1.7", "172.20.0.7", "192.168.9.7", "100.96.0.7", "fd00:10:244::7"]


def gateway_problems(objects):
    return run("node", Path(__file__).with_name("gateway.mjs"), input=json.dumps(objects))


@pytest.fixture(scope="module")
def behind():
    """The production overlay, by the gateway that it is behind."""
    return {name: Manifests.render(name) for name in ("production", "envoy-gateway", "traefik")}


def test_the_gateways_objects_fit_their_schemas_strictly(behind):
    everything = [each for manifests in behind.values() for each in manifests.objects]
    misspelt = copy.deepcopy(behind["production"].find("HTTPRoute", "web"))
    misspelt["spec"]["rules"][0]["timeout"] = "0s"

    assert (
        gateway_problems([each for each in everything if each["apiVersion"] == GATEWAY_API]) == ""
    )
    assert "unknown field spec.rules.0.timeout" in gateway_problems([misspelt])


def test_the_apps_name_leads_to_every_public_service_and_no_other(overlays):
    manifests = overlays["production"]
    rules = manifests.find("HTTPRoute", "grpc")["spec"]["rules"]

    assert {match["path"]["value"] for rule in rules for match in rule["matches"]} == {
        path.rpartition("/")[0] for path in public_methods()
    }
    for path, method in public_methods().items():
        assert manifests.routed_to(APPS, path) == (f"trickhall-{method.service}", 7420)
    assert not any(manifests.routed_to(APPS, path) for path in private_paths())


def test_the_browsers_name_leads_to_the_http_port_of_each_paths_owner(overlays):
    manifests = overlays["production"]
    paths = [door + path for path in public_methods() for door in ("", "/api", "/browser")]

    for path in [*paths, *SOCKET_PATHS, "/", "/js/main.js", "/browsers.html"]:
        assert manifests.routed_to(BROWSERS, path) == (f"trickhall-{owner_of(path)}", 7421)
    for path in private_paths():
        assert manifests.routed_to(BROWSERS, path) == ("trickhall-web", 7421)


def test_one_label_turns_the_direct_route_off_and_leaves_web_the_only_door(overlays):
    """An upgrade from a release whose services serve no HTTP needs that, as does a rollback."""
    labelled = ("trickhall/route", "direct")
    rest = Manifests(
        [
            each
            for each in overlays["production"].objects
            if labelled not in each["metadata"].get("labels", {}).items()
        ]
    )

    assert len(rest.objects) == len(overlays["production"].objects) - 1
    for path in [*public_methods(), *SOCKET_PATHS]:
        assert rest.routed_to(BROWSERS, path) == ("trickhall-web", 7421)


def test_the_gateway_may_reach_each_backend_and_waits_for_it_without_limit(overlays):
    manifests = overlays["production"]
    labels = {"gateway.networking.k8s.io/gateway-name": "trickhall"}
    proxy = {"spec": {"template": {"metadata": {"labels": labels}}}}

    for route in manifests.all("HTTPRoute"):
        rules = route["spec"]["rules"]
        # Gateway API's own limit, which its schema leaves to the API server.
        assert sum(len(rule.get("matches", [])) for rule in rules) <= 128
        for rule in rules:
            for backend in rule.get("backendRefs", []):
                assert manifests.allows(proxy, *manifests.behind(backend["name"], backend["port"]))
                assert rule["timeouts"] == {"request": "0s"}


def test_one_listener_has_the_certificate_and_apps_and_browsers_have_a_name_each(overlays):
    """Where two listeners' certificates overlap, Envoy Gateway offers no HTTP/2, and so no gRPC."""
    manifests = overlays["production"]
    listeners = manifests.find("Gateway", "trickhall")["spec"]["listeners"]
    (secure,) = [listener for listener in listeners if "tls" in listener]
    routes = [manifests.find("HTTPRoute", name)["spec"] for name in ("web", "direct", "grpc")]
    web, direct, grpc = routes

    assert {route["parentRefs"][0]["sectionName"] for route in routes} == {secure["name"]}
    assert direct["hostnames"] == web["hostnames"]
    assert grpc["hostnames"]
    assert not set(web["hostnames"]) & set(grpc["hostnames"])
    assert manifests.settings()["TRICKHALL_PUBLIC_URL"] == f"https://{web['hostnames'][0]}"
    assert ["matches" in rule for rule in web["rules"]] == [False]


def test_every_backend_has_a_tls_policy_of_its_own_and_a_protocol_that_gateways_know(overlays):
    manifests = overlays["production"]
    rules = [rule for route in manifests.all("HTTPRoute") for rule in route["spec"]["rules"]]
    backends = {backend["name"] for rule in rules for backend in rule.get("backendRefs", [])}
    targets = [policy["spec"]["targetRefs"] for policy in manifests.all("BackendTLSPolicy")]

    assert sorted(target["name"] for (target,) in targets) == sorted(backends)
    for name in backends:
        for port in manifests.find("Service", name)["spec"]["ports"]:
            assert port["appProtocol"] == {7420: "https", 7421: "kubernetes.io/wss"}[port["port"]]


def test_envoy_lets_through_as_many_connections_as_the_most_pods_of_a_service_hold(behind):
    manifests = behind["envoy-gateway"]
    (policy,) = manifests.all("BackendTrafficPolicy")
    (target,) = policy["spec"]["targetRefs"]
    pods = max(each["spec"]["maxReplicas"] for each in manifests.all("HorizontalPodAutoscaler"))
    most = pods * WebSettings.model_fields["web_connections"].default

    gateway = manifests.find(target["kind"], target["name"])
    assert gateway["metadata"]["namespace"] == policy["metadata"]["namespace"]
    for limit in ("maxConnections", "maxParallelRequests"):
        assert policy["spec"]["circuitBreaker"][limit] >= most


def test_traefik_has_an_entry_point_for_each_listener_and_cuts_no_stream(behind):
    ports = yaml.safe_load((ROOT / "deploy/k8s/traefik/values.yaml").read_text())["ports"]
    listeners = behind["traefik"].find("Gateway", "trickhall")["spec"]["listeners"]
    shown_as = {entry["port"]: entry["exposedPort"] for entry in ports.values()}

    assert {each["protocol"]: shown_as[each["port"]] for each in listeners} == {
        "HTTP": 80,
        "HTTPS": 443,
    }
    assert ports["websecure"]["transport"]["respondingTimeouts"]["readTimeout"] == "0s"


@pytest.mark.parametrize("pod", PODS)
@pytest.mark.parametrize("seen", ["203.0.113.9", *PODS])
def test_the_gateway_is_believed_about_whom_it_saw_and_no_client_is(manifests, pod, seen):
    """It sees a private address behind a load balancer that puts in a node's own."""
    settings = manifests.settings()
    proxies = ProxySettings(
        trusted_proxies=settings["TRICKHALL_TRUSTED_PROXIES"],
        outer_proxies=settings.get("TRICKHALL_OUTER_PROXIES", ""),
    )

    assert proxies.client_address(pod, [f"192.0.2.1, {seen}"]) == seen
