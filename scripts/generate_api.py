"""Generates `trickhall.api`, the JavaScript SDK's types and schema, and docs/api.md from proto/.

With --check, it reports what is stale.
"""

import argparse
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from pathlib import Path

import api_javascript
from api_declarations import Declarations
from api_reference import Reference
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

ROOT = Path(__file__).resolve().parent.parent
PROTO = ROOT / "proto"
API = ROOT / "src" / "trickhall" / "api"
REFERENCE = ROOT / "docs" / "api.md"
SDK = ROOT / "services" / "web" / "static" / "sdk"
HEADER = '"""Generated from proto/ by `make proto`. Do not edit."""\n'

# protoc names modules after the proto paths; ours live one level down, in trickhall.api.
MODULE_PATH = re.compile(r"(?<=from )trickhall(?=\.)|trickhall(?=\.\w+\.v\d+\.\w+_pb2\b)")


def proto_names() -> list[str]:
    return sorted(str(path.relative_to(PROTO)) for path in PROTO.rglob("*.proto"))


def described_files() -> Sequence[FileDescriptorProto]:
    with tempfile.NamedTemporaryFile() as out:
        protoc([f"--descriptor_set_out={out.name}", "--include_source_info", *proto_names()])
        return FileDescriptorSet.FromString(Path(out.name).read_bytes()).file


def generate() -> dict[Path, str]:
    """The text of each generated file, by its path."""
    protos, declarations = proto_names(), Declarations(described_files())
    with_services = [name for name in protos if "\nservice " in (PROTO / name).read_text()]
    with tempfile.TemporaryDirectory() as out:
        run_protoc(out, "python", "mypy", protos)
        run_protoc(out, "grpc_python", "mypy_grpc", with_services)
        package = Path(out, "trickhall")
        files = {
            path.relative_to(package): MODULE_PATH.sub("trickhall.api", path.read_text())
            for path in package.rglob("*.py*")
        }
    folders = {folder for path in files for folder in path.parents}
    files |= {folder / "__init__.py": HEADER for folder in folders}
    return {API / path: text for path, text in files.items()} | {
        REFERENCE: Reference(declarations).markdown(),
        SDK / "api.ts": api_javascript.types(declarations),
        SDK / "schema.js": api_javascript.schema(declarations),
    }


def run_protoc(out: str, generator: str, stubs: str, arguments: list[str]) -> None:
    plugin = Path(sysconfig.get_path("scripts"), f"protoc-gen-{stubs}")
    options = [f"--plugin={plugin}", f"--{generator}_out={out}", f"--{stubs}_out=quiet:{out}"]
    protoc([*options, *arguments])


def protoc(arguments: list[str]) -> None:
    command = [sys.executable, "-m", "grpc_tools.protoc", "-I.", *arguments]
    subprocess.run(command, cwd=PROTO, check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check

    wanted = generate()
    paths = [path for path in API.rglob("*") if path.suffix in (".py", ".pyi")]
    found = {path: path.read_text() for path in (*paths, *wanted) if path.exists()}
    stale = sorted(path for path in wanted | found if wanted.get(path) != found.get(path))
    if check:
        for path in stale:
            print(f"{path.relative_to(ROOT)} is not current: run `make proto`")
        return 1 if stale else 0
    for path in stale:
        if path in wanted:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(wanted[path])
        else:
            path.unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main())
