"""What can be told from reading the rendered overlays."""

import copy
import json
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from harness.monitoring import ALERTS, dashboard_queries
from harness.system import ROOT
from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.host import installed_services
from trickhall.services.web.methods import public_methods

from .manifests import COMPONENT, container_of, labels_of, pod_of, selects
from .tools import promtool, run

KUBERNETES_VERSIONS = ("1.30", "1.34")
GATEWAY_API = "gateway.networking.k8s.io/v1"
RESTRICTED_VOLUMES = {"name", "configMap", "emptyDir", "projected", "secret"}


def gateway_problems(objects):
    return run("node", Path(__file__).with_name("gateway.mjs"), input=json.dumps(objects))


@pytest.mark.parametrize("version", KUBERNETES_VERSIONS)
def test_every_object_fits_the_kubernetes_schemas_strictly(manifests, version):
    for each in manifests.objects:
        if each["apiVersion"] != GATEWAY_API:
            kubernetes_validate.validate(each, version, strict=True)

    misspelt = copy.deepcopy(manifests.workloads()[0])
    container_of(misspelt)["readynessProbe"] = {}
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(misspelt, version, strict=True)


def test_the_gateways_objects_fit_their_schemas_strictly(overlays):
    objects = [each for each in overlays["production"].objects if each["apiVersion"] == GATEWAY_API]
    misspelt = copy.deepcopy(overlays["production"].find("HTTPRoute", "web"))
    misspelt["spec"]["rules"][0]["timeout"] = "0s"

    assert gateway_problems(objects) == ""
    assert "unknown field spec.rules.0.timeout" in gateway_problems([misspelt])


def test_every_pod_is_restricted_and_bounded_and_no_secret_is_in_git(manifests):
    (namespace,) = manifests.all("Namespace")
    assert namespace["metadata"]["labels"]["pod-security.kubernetes.io/enforce"] == "restricted"
    assert not manifests.all("Secret")
    for workload in manifests.workloads():
        pod, container = pod_of(workload), container_of(workload)
        own = container["securityContext"]
        assert pod["securityContext"]["runAsNonRoot"]
        assert pod["securityContext"]["seccompProfile"] == {"type": "RuntimeDefault"}
        assert not [name for name in pod if name.startswith("host")]
        assert {key for volume in pod["volumes"] for key in volume} <= RESTRICTED_VOLUMES
        assert own["readOnlyRootFilesystem"]
        assert own["allowPrivilegeEscalation"] is False
        assert own["capabilities"]["drop"] == ["ALL"]
        assert set(own["capabilities"].get("add", [])) <= {"NET_BIND_SERVICE"}
        for bound in ("requests", "limits"):
            assert set(container["resources"][bound]) == {"cpu", "memory"}


def test_every_variable_is_one_that_the_services_read(manifests):
    reference = (ROOT / "docs/settings.md").read_text()
    container = container_of(manifests.find("Deployment", "trickhall-table"))
    shared = manifests.find("ConfigMap", container["envFrom"][0]["configMapRef"]["name"])
    names = [*shared["data"], *(variable["name"] for variable in container["env"])]

    assert [name for name in names if f"`{name}`" not in reference] == []


def test_every_service_has_its_own_autoscaler_budget_and_spread(overlays):
    manifests = overlays["production"]
    for service in installed_services():
        name = f"trickhall-{service}"
        deployment = manifests.find("Deployment", name)
        selectors = [
            each["labelSelector"] for each in pod_of(deployment)["topologySpreadConstraints"]
        ]
        selectors.append(manifests.find("PodDisruptionBudget", name)["spec"]["selector"])

        assert container_of(deployment)["args"] == ["serve", service]
        assert (
            manifests.find("HorizontalPodAutoscaler", name)["spec"]["scaleTargetRef"]["name"]
            == name
        )
        for selector in selectors:
            assert [w for w in manifests.workloads() if selects(selector, w)] == [deployment]


def test_the_gateway_routes_every_public_service_and_no_other(overlays):
    manifests = overlays["production"]
    routed = {}
    for rule in manifests.find("HTTPRoute", "grpc")["spec"]["rules"]:
        (backend,) = rule["backendRefs"]
        workload, _ = manifests.behind(backend["name"], backend["port"])
        routed |= {
            match["path"]["value"]: labels_of(workload)[COMPONENT] for match in rule["matches"]
        }
        assert rule["timeouts"] == {"request": "0s"}

    assert routed == {m.path.rpartition("/")[0]: m.service for m in public_methods().values()}


def test_the_gateway_reaches_every_backend_over_tls(overlays):
    manifests = overlays["production"]
    (with_tls,) = manifests.all("BackendTLSPolicy")
    rules = [rule for route in manifests.all("HTTPRoute") for rule in route["spec"]["rules"]]
    (web_port,) = manifests.find("Service", "trickhall-web")["spec"]["ports"]

    assert {target["name"] for target in with_tls["spec"]["targetRefs"]} == {
        backend["name"] for rule in rules for backend in rule.get("backendRefs", [])
    }
    assert web_port["appProtocol"] == "kubernetes.io/wss"


@pytest.mark.parametrize(
    "pod", ["10.244.1.7", "172.20.0.7", "192.168.9.7", "100.96.0.7", "fd00:10:244::7"]
)
def test_pods_are_believed_about_their_clients_on_any_usual_pod_network(manifests, pod):
    for service in ("web", "lobby", "ranking"):
        (source,) = container_of(manifests.find("Deployment", f"trickhall-{service}"))["envFrom"]
        shared = manifests.find("ConfigMap", source["configMapRef"]["name"])["data"]
        proxies = ProxySettings(trusted_proxies=shared["TRICKHALL_TRUSTED_PROXIES"])

        assert proxies.client_address(pod, [f"192.0.2.1, 203.0.113.9, {pod}"]) == "203.0.113.9"


def test_the_network_policies_allow_the_calls_that_are_made_and_no_others(overlays):
    manifests = overlays["dev"]
    workloads = {labels_of(workload)[COMPONENT]: workload for workload in manifests.workloads()}

    def callees(caller):
        return {
            name
            for name, callee in workloads.items()
            for port in container_of(callee)["ports"]
            if name != caller and manifests.allows(workloads[caller], callee, port["containerPort"])
        }

    stores = {"postgres", "nats"}
    assert {name: callees(name) for name in workloads} == {
        "table": stores | {"lobby"},
        "lobby": stores | {"table", "ranking"},
        "ranking": stores | {"table", "lobby"},
        "replay": stores | {"table", "lobby"},
        "voice": stores | {"lobby"},
        "ai": {"nats", "table", "replay"},
        "web": {"table", "lobby", "ranking", "replay", "voice", "ai"},
        "postgres": set(),
        "nats": set(),
        "coturn": set(),
    }
    assert not [name for name, each in workloads.items() if manifests.allows(each, None, 443)]


def test_prometheus_accepts_the_alerts_and_the_dashboards_queries(tmp_path):
    queries = [query.replace("$__rate_interval", "1m") for query in dashboard_queries()]
    rules = [{"record": f"panel:{number}", "expr": query} for number, query in enumerate(queries)]
    (tmp_path / "panels.yml").write_text(yaml.dump({"groups": [{"name": "all", "rules": rules}]}))

    assert run(promtool(), "check", "rules", ALERTS, tmp_path / "panels.yml").count("SUCCESS") == 2
