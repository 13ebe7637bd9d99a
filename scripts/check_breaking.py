"""Checks proto/ against the last release. Run it from the project's root.

A later commit with a `Breaking-Change:` trailer takes the release's place.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

BUF = Path(sys.executable).with_name("buf")
LAST_RELEASE = Path("deploy/last-release")


def git(*words: str) -> list[str]:
    return subprocess.check_output(["git", *words], text=True).splitlines()


def commit_to_keep_faith_with() -> str:
    release = LAST_RELEASE.read_text().strip()
    trailers = "--format=%h %(trailers:key=Breaking-Change,separator=%x20,unfold)"
    for line in git("log", trailers, f"{release}..HEAD"):
        commit, _, trailer = line.partition(" ")
        if trailer:
            return commit
    return release


def breaks(commit: str) -> bool:
    with tempfile.NamedTemporaryFile(suffix=".tar") as archive:
        git("archive", "--output", archive.name, f"{commit}:proto")
        return subprocess.run([BUF, "breaking", "proto", "--against", archive.name]).returncode != 0


if __name__ == "__main__":
    if breaks(commit := commit_to_keep_faith_with()):
        sys.exit(
            f"proto/ breaks clients built from commit {commit}. If that is meant, "
            "commit it with a trailer: Breaking-Change: <what and why>"
        )
