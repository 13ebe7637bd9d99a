"""Builds the wheel, installs it far from the checkout, and plays a match with it."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import venv
import zipfile
from pathlib import Path

from check_imports import FOLDERS

ROOT = Path(__file__).resolve().parent.parent
PATIENCE_SECONDS = 300


def build(scratch: Path) -> Path:
    # By way of an sdist, so that nothing left in build/ can stand in for a missing file.
    command = [sys.executable, "-m", "build", "--quiet", "--outdir", str(scratch), str(ROOT)]
    subprocess.run(command, cwd=scratch, check=True)
    return next(scratch.glob("*.whl"))


def check_contents(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    for folder, package in FOLDERS.items():
        tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT / folder, text=True)
        wanted = {f"{package.replace('.', '/')}/{name}" for name in tracked.splitlines()}
        if missing := wanted - packed:
            sys.exit(f"The wheel lacks {', '.join(sorted(missing))}; see package-data.")


def install(wheel: Path, home: Path) -> Path:
    venv.create(home, with_pip=True, symlinks=True)
    # As constraints, the pins add nothing that the wheel forgot to ask for.
    pins = ROOT / "requirements.txt"
    subprocess.run([home / "bin/pip", "install", "--quiet", "-c", pins, wheel], check=True)
    return home / "bin/trickhall"


def play(trickhall: Path) -> None:
    with subprocess.Popen([trickhall, "up", "--port=0"], stdout=subprocess.PIPE, text=True) as up:
        assert up.stdout is not None
        watchdog = threading.Timer(PATIENCE_SECONDS, up.terminate)
        watchdog.start()
        try:
            if not any("trickhall is ready" in line for line in up.stdout):
                sys.exit("`trickhall up` never became ready.")
            output = subprocess.check_output(
                [trickhall, "load", "--game", "deberc", "--matches", "1", "--json"],
                timeout=PATIENCE_SECONDS,
            )
        finally:
            watchdog.cancel()
            up.send_signal(signal.SIGINT)
            up.communicate(timeout=PATIENCE_SECONDS)
    report = json.loads(output.splitlines()[-1])
    if (report["matches"], report["errors"], report["lost"], up.returncode) != (1, 0, 0, 0):
        sys.exit(f"The match went wrong: {report}; `up` ended with status {up.returncode}.")
    print(f"The installed wheel played a match of {report['moves']} moves.")


def main() -> None:
    for name in list(os.environ):
        if name.startswith("TRICKHALL_") or name == "PYTHONPATH":
            del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="trickhall-wheel-") as folder:
        scratch = Path(folder)
        os.chdir(scratch)
        os.environ["TRICKHALL_DATA"] = str(scratch / "data")
        wheel = build(scratch)
        check_contents(wheel)
        play(install(wheel, scratch / "venv"))


if __name__ == "__main__":
    main()
