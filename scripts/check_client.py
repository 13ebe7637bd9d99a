"""Lints the browser client, and checks its types against the protos and its translations.

With --fix, it formats the files too.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor import (
    Descriptor,
    EnumDescriptor,
    FieldDescriptor,
    ServiceDescriptor,
)
from install_node import install_packages

from trickhall.cli.local.programs import MissingProgram
from trickhall.wire.public import public_rpcs
from trickhall.wire.terms import game_terms

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "services/web/static"
TYPES = ROOT / "build/web/api.d.ts"
TOOLS = ROOT / "node_modules/.bin"

# As the bridge's JSON has them. Every other scalar is a number.
SCALARS = {
    FieldDescriptor.TYPE_BOOL: "boolean",
    FieldDescriptor.TYPE_STRING: "string",
    FieldDescriptor.TYPE_INT64: "string",
    FieldDescriptor.TYPE_UINT64: "string",
}
DRAFT = "type Draft<T> = T extends object ? { [Key in keyof T]?: Draft<T[Key]> } : T;"


def type_name(kind: Descriptor | EnumDescriptor | ServiceDescriptor) -> str:
    if kind.full_name.startswith("google.protobuf."):
        return "string"
    _, package, _, *names = kind.full_name.split(".")
    return f"{package}.{''.join(names)}"


def declarations(kind: Descriptor | EnumDescriptor, seen: set[str]) -> Iterator[str]:
    if kind.full_name in seen or type_name(kind) == "string":
        return
    seen.add(kind.full_name)
    if isinstance(kind, EnumDescriptor):
        shape = " | ".join(f'"{value.name}"' for value in kind.values)
    else:
        members = []
        for field in kind.fields:
            if inner := field.message_type or field.enum_type:
                yield from declarations(inner, seen)
            name = field.json_name + ("?" if field.containing_oneof else "")
            written = type_name(inner) if inner else SCALARS.get(field.type, "number")
            members.append(f"{name}: {written}{'[]' if field.is_repeated else ''}")
        shape = "{ " + "; ".join(members) + " }"
    package, name = type_name(kind).split(".")
    yield f"namespace {package} {{ type {name} = {shape}; }}"


def write_types() -> None:
    lines, seen = [DRAFT], set[str]()
    for method in public_rpcs():
        request, response = method.input_type, method.output_type
        lines += [*declarations(request, seen), *declarations(response, seen)]
        group = "Streams" if method.server_streaming else "Calls"
        name = f"{type_name(method.containing_service)}/{method.name}"
        shape = f"{{ request: Draft<{type_name(request)}>; response: {type_name(response)} }}"
        lines.append(f'interface {group} {{ "{name}": {shape} }}')
    TYPES.parent.mkdir(parents=True, exist_ok=True)
    TYPES.write_text("\n".join(["declare namespace Api {", *lines, "}\n"]))


def described_texts() -> Iterator[str]:
    """What `ListGames` says in English, and the client translates."""
    for game in game_terms():
        yield from (game.title, *(preset.title for preset in game.presets))
        for rule in game.house_rules:
            yield from (rule.title, rule.explanation, *(choice.label for choice in rule.choices))


def translation_problems() -> Iterator[str]:
    code = "".join(path.read_text() for path in FOLDER.rglob("*.js"))
    used = set(re.findall(r'\bt\(\s*"([^"]+)"', code)) | set(described_texts())
    for path in sorted(FOLDER.glob("locales/*.json")):
        texts = json.loads(path.read_text())
        yield from (f"{path.name} lacks: {text}" for text in sorted(used - texts.keys()))
        yield from (f"{path.name} has no use for: {text}" for text in sorted(texts.keys() - used))
        for english, translated in texts.items():
            if set(re.findall(r"{\w+}", english)) != set(re.findall(r"{\w+}", translated)):
                yield f"{path.name} fills in other values than: {english}"


def main() -> int:
    install_packages(ROOT)
    write_types()
    fix = ["--write"] if "--fix" in sys.argv else []
    commands = [[f"{TOOLS}/biome", "check", "--error-on-warnings", *fix], [f"{TOOLS}/tsc"]]
    statuses = [subprocess.run(command, cwd=ROOT).returncode for command in commands]
    problems = list(translation_problems())
    for problem in problems:
        print(problem)
    return int(any(statuses) or bool(problems))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except MissingProgram as problem:
        sys.exit(str(problem))
