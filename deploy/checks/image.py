"""Follows the Dockerfile's steps in a scratch folder, with this machine's Python as the base."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path
from string import Template

from harness.system import ROOT

from .tools import run

BASE_PATH = "/usr/local/bin:/usr/bin:/bin"
PLACES = ("/opt/trickhall", "/source")


class Image:
    def __init__(self, scratch):
        self.root = scratch / "root"
        self.environment = {}
        self.entrypoint = []
        self.user = "root"
        self._folder = self.root
        self._bin = scratch / "bin"
        self._bin.mkdir()
        (self._bin / "python").symlink_to(Path(sys.executable).resolve())
        for line in (ROOT / "Dockerfile").read_text().replace("\\\n", " ").splitlines():
            if line.strip() and not line.startswith("#"):
                instruction, _, rest = line.partition(" ")
                getattr(self, f"_{instruction.lower()}")(self._placed(rest))

    def files(self):
        return {path: path.lstat().st_mtime_ns for path in self.root.rglob("*")}

    def _placed(self, text):
        for place in PLACES:
            text = text.replace(place, f"{self.root}{place}")
        return text

    def _from(self, _base):
        # A new stage has no source. What it copies from the last one is already in place.
        shutil.rmtree(self.root / "source", ignore_errors=True)
        self.environment = {"PATH": f"{self._bin}:{BASE_PATH}"}

    def _env(self, pairs):
        for name, _, value in (pair.partition("=") for pair in shlex.split(pairs)):
            self.environment[name] = Template(value).substitute(self.environment)

    def _workdir(self, path):
        self._folder = Path(path)
        self._folder.mkdir(parents=True)

    def _copy(self, words):
        *sources, target = shlex.split(words)
        if sources[0].startswith("--from="):
            assert sources[1:] == [target]
            assert Path(target).exists()
            return
        let_in = (ROOT / ".dockerignore").read_text().splitlines()
        for source in sources:
            assert f"!{source}" in let_in, f".dockerignore keeps {source} out"
            if (ROOT / source).is_dir():
                left_out = shutil.ignore_patterns("__pycache__", "*.egg-info")
                shutil.copytree(ROOT / source, self._folder / target, ignore=left_out)
            else:
                shutil.copy(ROOT / source, self._folder / target)

    def _run(self, command):
        if command.startswith("apt-get"):
            return  # The machine's own programs stand in for the image's.
        # The machine's own variables say where pip finds packages.
        run("sh", "-ec", command, cwd=self._folder, env=os.environ | self.environment)

    def _user(self, user):
        self.user = user

    def _entrypoint(self, words):
        self.entrypoint = json.loads(words)

    def _expose(self, _ports):
        pass

    def _cmd(self, _words):
        pass
