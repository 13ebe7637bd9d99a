"""Runs a rendered overlay's pods as local processes.

Each gets its own command, variables and mounted files. Only addresses and paths are changed: every
declared port becomes a free one on loopback, and a name must lead to it through a Service.
"""

import asyncio
import base64
import itertools
import re
import socket
import subprocess
from collections import defaultdict
from ipaddress import ip_network

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from harness.hardened import http_get
from harness.system import eventually, free_port
from trickhall.cli.local.programs import NATS

from .manifests import COMPONENT, container_of, labels_of, pod_of, ports_of
from .tools import turnserver

LOOPBACK = "127.0.0.1"
PROXIES = "TRICKHALL_TRUSTED_PROXIES"
ADDRESS = re.compile(r'(?:^|(?<=[@/"]))(0\.0\.0\.0|[a-z][a-z0-9.-]*):(\d+)(?=$|[/"])')
# As on kind and minikube.
POD_NETWORK = ip_network("10.244.0.0/16")
# Two table replicas have to talk to each other.
REPLICAS = {"table": 2}


class Pod:
    def __init__(self, cluster, workload, number):
        self.workload = workload
        self.name = f"{workload['metadata']['name']}-{number}"
        self.component = labels_of(workload)[COMPONENT]
        self.ports = {port: free_port() for port in ports_of(workload).values()}
        self._cluster = cluster
        self._container = container_of(workload)
        self._root = cluster.folder / self.name
        self._mounts = [mount["mountPath"] for mount in self._container["volumeMounts"]]
        self.process = None

    @property
    def log(self):
        return (self._root / "log").read_text()

    def port(self, name):
        """The local port that stands for one of the container's, given by name or number."""
        return self.ports[ports_of(self.workload).get(name, name)]

    def mount(self):
        volumes = {volume["name"]: volume for volume in pod_of(self.workload)["volumes"]}
        self._root.mkdir()
        for mount in self._container["volumeMounts"]:
            folder = self._root / mount["mountPath"].lstrip("/")
            folder.mkdir(parents=True)
            for name, text in self._files_of(volumes.get(mount["name"], {})).items():
                is_nats_config = self.component == "nats" and name.endswith(".conf")
                (folder / name).write_text(self._localized(text) if is_nats_config else text)
        return self._root

    def start(self):
        self.mount()
        image = self._cluster.image
        if self.component == "nats":
            defaults, entrypoint = {}, [str(NATS.find())]
        elif self.component == "coturn":
            defaults, entrypoint = {"PATH": image.environment["PATH"]}, [turnserver()]
        else:
            defaults, entrypoint = image.environment, image.entrypoint
        variables = defaults | self.variables()
        words = [
            self._localized(re.sub(r"\$\((\w+)\)", lambda name: variables[name[1]], word))
            for word in self._container["args"]
        ]
        # Players call these addresses, and pods do not.
        as_given = ("PATH", "TRICKHALL_PUBLIC_URL", "TRICKHALL_TURN_URLS")
        environment = {k: v if k in as_given else self._localized(v) for k, v in variables.items()}
        if proxies := environment.get(PROXIES):
            environment[PROXIES] = _with_loopback_as_a_pod(proxies)
        with (self._root / "log").open("w") as log:
            self.process = subprocess.Popen(
                [*self._container.get("command", entrypoint), *words],
                env=environment,
                cwd=self._root,
                stdout=log,
                stderr=log,
            )

    def variables(self):
        variables = {}
        for source in self._container.get("envFrom", []):
            variables |= self._data("ConfigMap", source["configMapRef"]["name"])
        fields = {"metadata.name": self.name, "status.podIP": LOOPBACK}
        for variable in self._container.get("env", []):
            name, source = variable["name"], variable.get("valueFrom", {})
            if secret := source.get("secretKeyRef"):
                data = self._data("Secret", secret["name"])
                if secret["key"] in data or not secret.get("optional"):
                    variables[name] = data[secret["key"]]
            else:
                variables[name] = (
                    fields[source["fieldRef"]["fieldPath"]] if source else variable["value"]
                )
        return variables

    async def pass_probes(self):
        for name, probe in self._container.items():
            if name.endswith("Probe"):
                await eventually(lambda probe=probe: self._passes(probe), 90)

    async def _passes(self, probe):
        assert self.process.poll() is None, f"{self.name} exited:\n{self.log}"
        await asyncio.sleep(0.2)
        try:
            if how := probe.get("httpGet"):
                await asyncio.to_thread(http_get, self.port(how["port"]), how["path"])
            elif how := probe.get("tcpSocket"):
                socket.create_connection((LOOPBACK, self.port(how["port"]))).close()
            else:
                address = f"{LOOPBACK}:{self.port(probe['grpc']['port'])}"
                request = HealthCheckRequest(service=probe["grpc"].get("service"))
                async with grpc.aio.insecure_channel(address) as channel:
                    answer = await HealthStub(channel).Check(request, timeout=5)
                return answer.status == HealthCheckResponse.SERVING
        except (OSError, grpc.aio.AioRpcError):
            return False
        return True

    def _files_of(self, volume):
        if "projected" in volume:
            parts = map(self._files_of, volume["projected"]["sources"])
            return {name: text for part in parts for name, text in part.items()}
        if source := volume.get("secret"):
            if source.get("optional"):
                return {}
            data = self._data("Secret", source.get("secretName") or source["name"])
        elif source := volume.get("configMap"):
            data = self._data("ConfigMap", source["name"])
        else:
            return {}
        return {item["path"]: data[item["key"]] for item in source.get("items", [])} or data

    def _data(self, kind, name):
        found = self._cluster.manifests.find(kind, name)
        assert found, f"{self.name} needs the {kind} {name}"
        if kind == "ConfigMap":
            return found["data"]
        return {key: base64.b64decode(text).decode() for key, text in found["data"].items()}

    def _localized(self, text):
        def address(found):
            host, port = found[1], int(found[2])
            if host == "0.0.0.0":
                # Nothing leads to a port that the container does not declare.
                return f"{LOOPBACK}:{self.ports.get(port) or free_port()}"
            return f"localhost:{self._cluster.reach(self, host, port)}"

        text = ADDRESS.sub(address, text)
        mounts = "|".join(map(re.escape, self._mounts))
        text = re.sub(rf'(?:^|(?<=[="]))(?:{mounts})\b', lambda m: f"{self._root}{m[0]}", text)
        name, equals, value = text.rpartition("=")
        bare = {"0.0.0.0": LOOPBACK} | {str(port): str(ours) for port, ours in self.ports.items()}
        return name + equals + bare.get(value, value)


def _with_loopback_as_a_pod(proxies):
    networks = [ip_network(each) for each in proxies.split(",")]
    has_pods = any(each.version == 4 and each.supernet_of(POD_NETWORK) for each in networks)
    return f"{proxies},{LOOPBACK}" if has_pods else proxies


class Cluster:
    def __init__(self, folder, manifests, image, outside):
        """`outside` gives the local port of each host and port that is not in the cluster."""
        self.folder = folder
        self.manifests = manifests
        self.image = image
        self.names_called = defaultdict(set)
        """The names by which each component is called."""
        self._outside = outside
        self._turns = defaultdict(itertools.count)
        self.pods = [
            Pod(self, workload, number)
            for workload in manifests.workloads()
            for number in range(
                REPLICAS.get(labels_of(workload)[COMPONENT], workload["spec"].get("replicas", 1))
            )
        ]

    def pods_of(self, component):
        return [pod for pod in self.pods if pod.component == component]

    def reach(self, caller, host, port):
        """The local port at which a name in the cluster is answered."""
        if (host, port) in self._outside:
            assert self.manifests.allows(caller.workload, None, port)
            return self._outside[host, port]
        pod_name, _, service = host.rpartition(".")
        workload, target = self.manifests.behind(service, port)
        pods = [p for p in self.pods if p.workload is workload and pod_name in ("", p.name)]
        self.names_called[pods[0].component].add(host)
        # Every service is told of every other, but a call that a policy stops is not answered.
        if not self.manifests.allows(caller.workload, workload, target):
            return free_port()
        return pods[next(self._turns[host]) % len(pods)].ports[target]

    def forward(self, service, port):
        """As a gateway or `kubectl port-forward` would."""
        workload, target = self.manifests.behind(service, port)
        return next(pod for pod in self.pods if pod.workload is workload).ports[target]

    def kill(self):
        for pod in self.pods:
            if pod.process is not None:
                pod.process.kill()
                pod.process.wait()
