"""Installs PostgreSQL and nats-server, which the tests start, if either is missing."""

import sys

from trickhall.cli.local.programs import NATS, POSTGRES, MissingProgram, require

if __name__ == "__main__":
    try:
        require([POSTGRES, NATS], install=True)
    except MissingProgram as problem:
        sys.exit(str(problem))
