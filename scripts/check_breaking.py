"""Checks proto/ against every committed version of it. Run it from the project's root.

A commit with a `Breaking-Change:` trailer starts afresh: earlier versions no longer count.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

BUF = Path(sys.executable).with_name("buf")


def git(*words: str) -> list[str]:
    return subprocess.check_output(["git", *words], text=True).splitlines()


def commits_to_keep_faith_with() -> list[str]:
    for line in git("log", "--format=%h %(trailers:key=Breaking-Change,separator=%x20,unfold)"):
        commit, _, trailer = line.partition(" ")
        if trailer:
            return [*git("log", "--format=%h", f"{commit}..HEAD", "--", "proto"), commit]
    return git("log", "--format=%h", "--", "proto")


def breaks(commit: str) -> bool:
    files = git("ls-tree", "-r", "--name-only", commit, "proto")
    if not any(name.endswith(".proto") for name in files):
        return False
    with tempfile.NamedTemporaryFile(suffix=".tar") as archive:
        git("archive", "--output", archive.name, f"{commit}:proto")
        return subprocess.run([BUF, "breaking", "proto", "--against", archive.name]).returncode != 0


if __name__ == "__main__":
    for commit in commits_to_keep_faith_with():
        if breaks(commit):
            sys.exit(
                f"proto/ breaks clients built from commit {commit}. If that is meant, "
                "commit it with a trailer: Breaking-Change: <what and why>"
            )
