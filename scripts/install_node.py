"""Installs Node.js if it is missing, and the packages that a folder's package.json pins."""

import subprocess
import sys
from pathlib import Path

from trickhall.cli.local.programs import MissingProgram, Program, require

NODE = Program("Node.js", "node", (18,), "nodejs", "node", "https://nodejs.org/")
NPM = Program("npm", "npm", (8,), "npm", "node", "https://nodejs.org/")


def install_packages(folder: Path) -> None:
    require([NODE, NPM], install=True)
    pins, installed = folder / "package.json", folder / "node_modules/.installed.json"
    if not installed.exists() or installed.read_text() != pins.read_text():
        options = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run(["npm", "install", *options], cwd=folder, check=True)
        installed.write_text(pins.read_text())


if __name__ == "__main__":
    try:
        install_packages(Path(sys.argv[1]))
    except MissingProgram as problem:
        sys.exit(str(problem))
