"""`python -m trickhall` is the `trickhall` command."""

from trickhall.cli.main import main

raise SystemExit(main())
