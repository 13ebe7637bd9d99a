"""Installs the programs that the tests start, if any is missing."""

import shutil
import sys

from trickhall.cli.local import programs

NEEDED = [
    programs.POSTGRES,
    programs.NATS,
    programs.COTURN,
    programs.CADDY,
    programs.PGBOUNCER,
    programs.CHROMIUM,
    # Only a long test needs it, so a Mac can do without.
    *([programs.PEBBLE] if shutil.which("apt-get") else []),
]

if __name__ == "__main__":
    try:
        programs.require(NEEDED, install=True)
    except programs.MissingProgram as problem:
        sys.exit(str(problem))
