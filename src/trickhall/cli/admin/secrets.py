"""`trickhall admin secrets`."""

import argparse
import base64
import json
import os
import ssl
import sys
from pathlib import Path

from trickhall.errors import TrickhallError
from trickhall.files import write_private

from .cluster.bundles import Bundles, Files

ROLES_FILE = "roles.sql"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Pipe it to `kubectl apply --server-side -f -`. What the folder holds is kept, so the same "
        "command prints the same Secrets again."
    )
    overlay = parser.add_mutually_exclusive_group(required=True)
    overlay.add_argument("--dev", action="store_true", help="for the dev overlay")
    overlay.add_argument(
        "--database-url",
        metavar="URL",
        help="for the production overlay: postgresql://HOST:5432/DATABASE",
    )
    add = parser.add_argument
    add("--database-ca", type=Path, metavar="FILE", help="its authority, if not a public one")
    add("--namespace", default="trickhall", metavar="NAME", help="(default: trickhall)")
    add(
        "--secrets",
        type=Path,
        metavar="FOLDER",
        default=os.environ.get("TRICKHALL_SECRETS") or None,
        help="where the keys and passwords are kept (default: TRICKHALL_SECRETS)",
    )


def run(args: argparse.Namespace) -> None:
    if args.secrets is None:
        raise TrickhallError("name a folder for the keys, with --secrets or TRICKHALL_SECRETS")
    if sys.stdout.isatty():
        raise TrickhallError("this prints secrets: pipe it to `kubectl apply --server-side -f -`")
    if not args.dev and not args.database_url.strip():
        raise TrickhallError("--database-url is empty")
    folder = args.secrets.expanduser()
    try:
        bundles = Bundles(folder, args.database_url, _read_authorities(args.database_ca))
        # The folder may be inside a checkout.
        write_private(folder / ".gitignore", "*\n")
        items = [_secret(name, files) for name, files in bundles.all().items()]
        for name, text in bundles.operators_files().items():
            write_private(folder / name, text)
        if not args.dev:
            authority = {"ca.crt": bundles.authority.certificate.read_text()}
            items.append({"kind": "ConfigMap", "name": "trickhall-ca", "data": authority})
            write_private(folder / ROLES_FILE, bundles.sql())
            print(f"Run {folder / ROLES_FILE} in the database, as its owner.", file=sys.stderr)
    except OSError as error:
        raise TrickhallError(f"cannot use {error.filename}: {error.strerror}") from None

    for item in items:
        item["apiVersion"] = "v1"
        item["metadata"] = {"name": item.pop("name"), "namespace": args.namespace}
    print(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}, indent=2))


def _secret(name: str, files: Files) -> dict[str, object]:
    data = {file: base64.b64encode(text.encode()).decode() for file, text in files.items()}
    return {"kind": "Secret", "name": name, "data": data}


def _read_authorities(path: Path | None) -> str | None:
    if path is None:
        return None
    text = path.expanduser().read_text("utf-8-sig", errors="replace")
    try:
        ssl.create_default_context(cadata=text.encode("ascii", "ignore").decode() or "none")
    except ssl.SSLError:
        raise TrickhallError(f"--database-ca: {path} holds no PEM certificate") from None
    return text
