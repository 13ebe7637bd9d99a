"""Lints the browser client and the SDK, and checks their types and the client's translations.

With --fix, it formats the files too.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import api_javascript
from api_declarations import Declarations
from generate_api import described_files
from install_node import install_packages

from trickhall.cli.local.programs import MissingProgram
from trickhall.wire.evidence import Label
from trickhall.wire.terms import game_terms

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "services/web/static"
TYPES = ROOT / "build/web/api.d.ts"
TOOLS = ROOT / "node_modules/.bin"


def write_types() -> None:
    """The SDK's types and the console's as the global `Api`, where messages count as there."""
    api = Declarations(described_files(), left_out=("InternalService",))
    types = api_javascript.types(api).replace(" | undefined;", ";")
    TYPES.parent.mkdir(parents=True, exist_ok=True)
    TYPES.write_text(f"declare namespace Api {{\n{types}}}\n")


def described_texts() -> Iterator[str]:
    """What `ListGames` says in English, and the client translates."""
    for game in game_terms():
        yield from (game.title, *(preset.title for preset in game.presets))
        for rule in game.house_rules:
            yield from (rule.title, rule.explanation, *(choice.label for choice in rule.choices))
    yield from Label


def plural_forms(text: str) -> set[int]:
    return {forms.count("|") for forms in re.findall(r"{\w+(\|[^}]*)}", text)}


def translation_problems() -> Iterator[str]:
    code = "".join(path.read_text() for path in FOLDER.rglob("*.js"))
    used = set(re.findall(r'\bt\(\s*"([^"]+)"', code)) | set(described_texts())
    for path in sorted(FOLDER.glob("locales/*.json")):
        texts = json.loads(path.read_text())
        yield from (f"{path.name} lacks: {text}" for text in sorted(used - texts.keys()))
        yield from (f"{path.name} has no use for: {text}" for text in sorted(texts.keys() - used))
        for english, translated in texts.items():
            if set(re.findall(r"{(\w+)", english)) != set(re.findall(r"{(\w+)", translated)):
                yield f"{path.name} fills in other values than: {english}"
            if plural_forms(english) - {2} or plural_forms(translated) - {3}:
                yield f"{path.name} needs three plural forms, and English two, in: {english}"


def main() -> int:
    install_packages(ROOT)
    write_types()
    fix = ["--write"] if "--fix" in sys.argv else []
    commands = [
        [f"{TOOLS}/biome", "check", "--error-on-warnings", *fix],
        [f"{TOOLS}/tsc"],
        # The SDK also runs where the language is older.
        [f"{TOOLS}/tsc", "--noEmit", "--project", f"{FOLDER}/sdk"],
    ]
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
