"""Installs the programs that the tests start, if any is missing."""

import sys

from trickhall.cli.local.programs import CHROMIUM, COTURN, NATS, POSTGRES, MissingProgram, require

if __name__ == "__main__":
    try:
        require([POSTGRES, NATS, COTURN, CHROMIUM], install=True)
    except MissingProgram as problem:
        sys.exit(str(problem))
