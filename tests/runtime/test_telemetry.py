import subprocess
import sys

import pytest

FAILS_WITH_SECRETS_AT_HAND = """
import logging, structlog
from trickhall.runtime.settings import HostSettings
from trickhall.runtime.telemetry import telemetry

def fail(hand, quoted):
    raise ValueError(quoted)

with telemetry("test", HostSettings(secrets=".", log_format={log_format!r})):
    secrets = {secrets!r}
    try:
        fail(["Q" + "H"], secrets)
    except ValueError:
        structlog.get_logger().exception("ours", detail=secrets)
        logging.getLogger("library").exception("theirs")
"""


@pytest.mark.parametrize("log_format", ["json", "console"])
def test_logs_hide_locals_tokens_seeds_stored_bytes_and_passwords(log_format):
    secrets = ["eyJhbGciOi.eyJzdWIi.c2ln", "ab12" * 16, b"stored\x01", "nats://me:hunter2@host"]
    program = FAILS_WITH_SECRETS_AT_HAND.format(log_format=log_format, secrets=secrets)

    log = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr

    assert "ours" in log
    assert "theirs" in log
    assert not [part for part in ("QH", "eyJ", "ab12", "stored", "hunter2") if part in log]
