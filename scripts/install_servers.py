"""Installs the programs that the tests start, if any is missing.

With --long, those of `make long-test` too.
"""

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
    programs.HEADLESS_SHELL,
]
# Homebrew has no Pebble.
FOR_LONG_TESTS = [programs.FIREFOX, *([programs.PEBBLE] if shutil.which("apt-get") else [])]

if __name__ == "__main__":
    try:
        programs.require(NEEDED + (FOR_LONG_TESTS if "--long" in sys.argv else []), install=True)
    except programs.MissingProgram as problem:
        sys.exit(str(problem))
