"""Installs the last release, which deploy/last-release names, from this repository's history."""

import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMIT = (ROOT / "deploy/last-release").read_text().strip()
HOME = ROOT / "build" / f"release-{COMMIT}"
PYTHON = HOME / "bin" / "python"


def install():
    """With its own pinned dependencies, and once."""
    done = HOME / "installed"
    if done.exists() and PYTHON.exists():
        return
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        sys.exit(f"This clone lacks the last release, {COMMIT}: run `git fetch --unshallow`.")
    print(f"Installing {COMMIT} into {HOME.relative_to(ROOT)}", file=sys.stderr)
    shutil.rmtree(HOME, ignore_errors=True)
    venv.create(HOME, with_pip=True, symlinks=True)
    with tempfile.TemporaryDirectory() as source:
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=source, check=True)
        pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "-r", "requirements.txt", "."], cwd=source, check=True)
    done.touch()


if __name__ == "__main__":
    install()
