"""What `up` prints once it serves."""

import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

import segno

from .caddy import Caddy
from .caddy_config import AUTHORITY_PATH
from .folder import DataFolder


def announce(
    folder: DataFolder, parts: Mapping[str, str], web_url: str, caddy: Caddy | None
) -> None:
    """`parts` says where each part is."""
    lines = ["trickhall is ready", *(f"  {name:<12}{place}" for name, place in parts.items()), ""]
    lines.append(f"Play in a browser at {caddy.url if caddy else web_url}/")
    if caddy:
        lines.append(f"Programs connect to grpcs://{caddy.route.site.address}")
    if caddy and caddy.route.acme_directory is None:
        lines += [
            "",
            "The certificate is this machine's own, so a browser warns of it. Go on to the page",
            f"anyway, or have the device trust {caddy.url}{AUTHORITY_PATH}",
            f"Programs need TRICKHALL_TLS_CA={shlex.quote(str(caddy.authority))}",
        ]
    lines += ["", "Ctrl-C stops it. To play in a terminal, run this in another one:"]
    print(*lines, f"  {_play_command(folder)}", sep="\n", flush=True)
    if caddy and sys.stdout.isatty():
        print("\nFor a phone's camera:")
        segno.make_qr(f"{caddy.url}/").terminal(compact=True)


def without_credentials(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2] or "a local socket"


def _play_command(folder: DataFolder) -> str:
    script = Path(sysconfig.get_path("scripts"), "trickhall")
    if not script.exists():
        words = [sys.executable, "-m", "trickhall"]
    elif (on_path := shutil.which("trickhall")) and script.samefile(on_path):
        words = ["trickhall"]
    else:
        words = [str(script)]
    command = shlex.join([*words, "play"])
    if os.environ.get("TRICKHALL_DATA"):
        return f"TRICKHALL_DATA={shlex.quote(str(folder.path))} {command}"
    return command
