"""What can be told from reading the rendered overlays."""

import copy
import re

import kubernetes_validate
import pytest
import yaml

from harness.monitoring import ALERTS, dashboard_queries
from harness.system import ROOT
from trickhall.runtime.host import installed_services
from trickhall.runtime.http.methods import public_methods

from .manifests import COMPONENT, GATEWAY_API, container_of, labels_of, pod_of, ports_of, selects
from .tools import promtool, run

KUBERNETES_VERSIONS = ("1.30", "1.34")
RESTRICTED_VOLUMES = {
    "name",
    "configMap",
    "emptyDir",
    "persistentVolumeClaim",
    "projected",
    "secret",
}


@pytest.mark.parametrize("version", KUBERNETES_VERSIONS)
def test_every_object_fits_the_kubernetes_schemas_strictly(manifests, version):
    for each in manifests.objects:
        if each["apiVersion"] != GATEWAY_API:
            kubernetes_validate.validate(each, version, strict=True)

    misspelt = copy.deepcopy(manifests.workloads()[0])
    container_of(misspelt)["readynessProbe"] = {}
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(misspelt, version, strict=True)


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
    names = [*manifests.settings(), *(variable["name"] for variable in container["env"])]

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


def test_the_network_policies_allow_the_calls_that_are_made_and_no_others(overlays):
    manifests = overlays["dev"]
    workloads = {labels_of(workload)[COMPONENT]: workload for workload in manifests.workloads()}

    def callees(caller):
        return {
            name
            for name, callee in workloads.items()
            for port in ports_of(callee).values()
            if name != caller and manifests.allows(workloads[caller], callee, port)
        }

    stores = {"postgres", "nats"}
    assert {name: callees(name) for name in workloads} == {
        "table": stores | {"lobby", "web"},
        "lobby": stores | {"table", "ranking", "replay", "voice"},
        "ranking": stores | {"table", "lobby"},
        "replay": stores | {"table", "lobby", "ai", "voice"},
        "voice": stores | {"lobby"},
        "ai": {"nats", "table", "lobby", "replay"},
        "web": {"table", "lobby", "ranking", "replay", "voice", "ai"},
        "backup": {"postgres"},
        "postgres": set(),
        "nats": set(),
        "coturn": set(),
    }
    assert not [name for name, each in workloads.items() if manifests.allows(each, None, 443)]


@pytest.mark.parametrize("caller", installed_services())
def test_a_service_can_reach_every_replica_of_each_one_whose_stubs_it_imports(manifests, caller):
    sources = [p for p in (ROOT / "services" / caller).rglob("*.py") if p.parent.name != "cli"]
    stubs = re.compile(r"trickhall\.api\.(\w+)\.v1\.\w+_pb2_grpc")
    callees = {name for path in sources for name in stubs.findall(path.read_text())}
    if caller == "web":
        callees = {method.service for method in public_methods().values()}
    workload = manifests.find("Deployment", f"trickhall-{caller}")

    for callee in callees - {caller}:
        address = manifests.settings()[f"TRICKHALL_{callee.upper()}_ADDRESS"]
        name, port = address.removeprefix("grpcs://").split(":")
        replicas, target = manifests.behind(name, int(port))
        assert labels_of(replicas)[COMPONENT] == callee
        assert manifests.allows(workload, replicas, target), callee
        # Any other kind of Service would pin each caller to one replica.
        assert manifests.find("Service", name)["spec"]["clusterIP"] == "None"


def test_prometheus_accepts_the_alerts_and_the_dashboards_queries(tmp_path):
    queries = [query.replace("$__rate_interval", "1m") for query in dashboard_queries()]
    rules = [{"record": f"panel:{number}", "expr": query} for number, query in enumerate(queries)]
    (tmp_path / "panels.yml").write_text(yaml.dump({"groups": [{"name": "all", "rules": rules}]}))

    assert run(promtool(), "check", "rules", ALERTS, tmp_path / "panels.yml").count("SUCCESS") == 2
