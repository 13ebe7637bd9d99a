"""Installs PostgreSQL, nats-server and coturn, which the tests start, if any is missing."""

import sys

from trickhall.cli.local.programs import COTURN, NATS, POSTGRES, MissingProgram, require

if __name__ == "__main__":
    try:
        require([POSTGRES, NATS, COTURN], install=True)
    except MissingProgram as problem:
        sys.exit(str(problem))
