"""The programs that the checks need. Any that is not on PATH is fetched into build/tools."""

import os
import platform
import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from harness.system import ROOT

TOOLS = ROOT / "build" / "tools"
KUBECTL = "kubernetes-client=1.34"
X86_LIBRARIES = "/usr/x86_64-linux-gnu"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


@cache
def kubectl():
    """The words that run it."""
    if (found := shutil.which("kubectl")) and "Kustomize Version: v5" in subprocess.getoutput(
        f"{found} version --client"
    ):
        return [found]
    _need("micromamba", "kubectl 1.27 or newer")
    create = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "-c", "conda-forge", KUBECTL]
    native, foreign = TOOLS / "kubectl" / "bin/kubectl", TOOLS / "kubectl-x86-64" / "bin/kubectl"
    if not native.exists() and not foreign.exists():
        subprocess.run([*create, "-p", native.parents[1]], capture_output=True)
    if native.exists():
        return [native]

    # Some mirrors of conda-forge have only the x86-64 build.
    assert platform.system() == "Linux", "install kubectl 1.27 or newer"
    if not foreign.exists():
        run(*create, "-p", foreign.parents[1], "--platform", "linux-64")
    if not shutil.which("qemu-x86_64") or not os.access(X86_LIBRARIES, os.R_OK):
        _apt_get("install", "-y", "--no-install-recommends", "qemu-user", "libc6-amd64-cross")
    return ["qemu-x86_64", "-L", X86_LIBRARIES, foreign]


def promtool():
    path = shutil.which("promtool") or TOOLS / "promtool"
    if not os.access(path, os.X_OK):
        _need("apt-get", "promtool")
        TOOLS.mkdir(parents=True, exist_ok=True)
        # Unpacked, because installing the package would start a server. Debian 13 split it.
        has_own_package = "Candidate: " in subprocess.getoutput("apt-cache policy promtool")
        with TemporaryDirectory() as unpacked:
            _apt_get("download", "promtool" if has_own_package else "prometheus", cwd=unpacked)
            run("dpkg", "--extract", next(Path(unpacked).glob("*.deb")), unpacked)
            shutil.copy(Path(unpacked, "usr/bin/promtool"), path)
    return path


def turnserver():
    if not shutil.which("turnserver"):
        _need("apt-get", "coturn")
        _apt_get("install", "-y", "--no-install-recommends", "coturn")
    return "turnserver"


def _need(installer, wanted):
    if not shutil.which(installer):
        pytest.fail(f"install {wanted}", pytrace=False)


def _apt_get(*words, **options):
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    subprocess.run([*apt, "update"], capture_output=True)
    run(*apt, *words, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, **options)
