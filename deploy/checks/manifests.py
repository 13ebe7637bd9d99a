"""A rendered overlay, and what Kubernetes would make of its selectors."""

import yaml

from harness.system import ROOT

from .tools import kubectl, run

COMPONENT = "app.kubernetes.io/component"
GATEWAY_API = "gateway.networking.k8s.io/v1"
BROWSERS, APPS = "play.example.com", "api.example.com"


class Manifests:
    def __init__(self, objects):
        self.objects = objects

    @classmethod
    def render(cls, overlay):
        text = run(*kubectl(), "kustomize", ROOT / "deploy/k8s" / overlay)
        return cls(list(yaml.safe_load_all(text)))

    def all(self, *kinds):
        return [each for each in self.objects if each["kind"] in kinds]

    def find(self, kind, name):
        return next((each for each in self.all(kind) if each["metadata"]["name"] == name), None)

    def workloads(self):
        return self.all("Deployment", "StatefulSet")

    def settings(self):
        """The variables that every service gets."""
        (source,) = container_of(self.find("Deployment", "trickhall-table"))["envFrom"]
        return self.find("ConfigMap", source["configMapRef"]["name"])["data"]

    def behind(self, service, port):
        """The workload that a Service's port leads to, and the port of its container."""
        found = self.find("Service", service)
        assert found, f"there is no Service {service}"
        spec = found["spec"]
        (workload,) = [
            w for w in self.workloads() if spec["selector"].items() <= labels_of(w).items()
        ]
        targets = {each["port"]: each["targetPort"] for each in spec["ports"]}
        assert port in targets, f"the Service {service} has no port {port}"
        return workload, ports_of(workload)[targets[port]]

    def routed_to(self, host, path):
        """The Service and port that get an HTTPS request, by Gateway API's longest prefix."""
        found = {
            match["path"]["value"].rstrip("/") + "/": (backend["name"], backend["port"])
            for route in self.all("HTTPRoute")
            if host in route["spec"]["hostnames"]
            for rule in route["spec"]["rules"]
            for match in rule.get("matches", [{"path": {"value": "/"}}])
            for backend in rule.get("backendRefs", [])
        }
        prefixes = [prefix for prefix in found if f"{path}/".startswith(prefix)]
        return found[max(prefixes, key=len)] if prefixes else None

    def allows(self, caller, callee, port):
        """Whether the network policies let one workload call another, or with None the outside."""
        return self._lets(caller, "Egress", callee, port) and (
            callee is None or self._lets(callee, "Ingress", caller, port)
        )

    def _lets(self, workload, direction, peer, port):
        policies = [
            spec
            for spec in (policy["spec"] for policy in self.all("NetworkPolicy"))
            if direction in spec.get("policyTypes", ["Ingress"])
            and selects(spec["podSelector"], workload)
        ]
        side = "to" if direction == "Egress" else "from"

        def is_peer(entry):
            return peer and list(entry) == ["podSelector"] and selects(entry["podSelector"], peer)

        return not policies or any(
            ("ports" not in rule or port in [each["port"] for each in rule["ports"]])
            and (side not in rule or any(map(is_peer, rule[side])))
            for spec in policies
            for rule in spec.get(direction.lower(), [])
        )


def labels_of(workload):
    return workload["spec"]["template"]["metadata"]["labels"]


def pod_of(workload):
    return workload["spec"]["template"]["spec"]


def container_of(workload):
    (container,) = pod_of(workload)["containers"]
    return container


def ports_of(workload):
    return {port["name"]: port["containerPort"] for port in container_of(workload).get("ports", [])}


def selects(selector, workload):
    labels, expressions = labels_of(workload), selector.get("matchExpressions", [])
    assert all(each["operator"] == "In" for each in expressions)
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        labels.get(each["key"]) in each["values"] for each in expressions
    )
