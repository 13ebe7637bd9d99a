"""Keeps the rules and the bots pure, the services apart, and each game in its package.

Run it from the project's root. It reads the files, because import checkers that walk a package do
not see that services/ is installed as trickhall.services.
"""

import ast
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parent.parent
SERVICES = "trickhall.services"
FOLDERS = {"src/trickhall": "trickhall", "services": SERVICES}
INPUT_OUTPUT = {
    *("asyncio", "http", "select", "selectors", "socket", "ssl", "urllib"),
    *("dbm", "glob", "os", "pathlib", "shelve", "shutil", "sqlite3", "tempfile"),
    *("logging", "multiprocessing", "signal", "subprocess"),
}
PURE_LIBRARY = sys.stdlib_module_names - INPUT_OUTPUT
#: What each pure package may import besides itself and PURE_LIBRARY.
PURE_PACKAGES = {
    "trickhall.games": ["trickhall.errors"],
    "trickhall.rules": ["trickhall.errors", "trickhall.games"],
    "trickhall.bots": [
        *("trickhall.errors", "trickhall.games", "trickhall.rules"),
        *("numpy", "numba", "threadpoolctl"),
    ],
}
GAMES = [path.parent.name for path in (ROOT / "src/trickhall/games").glob("*/options.py")]
#: The files that may name any game. A game's own package and protobuf mapping may name it too.
NAMING_GAMES = {
    "src/trickhall/games/catalog.py": "the list of games",
    "src/trickhall/rules/kernels.py": "the library's public names",
    "src/trickhall/client/__init__.py": "the SDK's public names",
    "src/trickhall/cli/play/board.py": "drawing",
    "src/trickhall/cli/sheet.py": "drawing",
}


def within(name: str, package: str) -> bool:
    return f"{name}.".startswith(f"{package}.")


def objection(importer: str, imported: str) -> str | None:
    for package, allowed in PURE_PACKAGES.items():
        if within(importer, package) and not any(
            within(imported, name) for name in (package, *allowed, *PURE_LIBRARY)
        ):
            return f"{package} must stay pure"
    if within(imported, "services"):
        return f"the services folder is installed as {SERVICES}"
    if within(imported, SERVICES):
        if not within(importer, SERVICES):
            return "the library never imports a service"
        if importer.split(".")[:3] != imported.split(".")[:3]:
            return "a service never imports another"
    return None


def imports(path: Path, package: str) -> Iterator[tuple[int, str]]:
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((node.lineno, f"{source}.{alias.name}") for alias in node.names)


def games_named(path: Path, package: str) -> Iterator[tuple[int, str]]:
    """By its package, its member of either enum, or its name as a string."""
    words = [(line, word) for line, name in imports(path, package) for word in name.split(".")]
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        match node:
            case (
                ast.Attribute(value=ast.Name("Outcome" | "RemarkKind")) | ast.Name(ctx=ast.Store())
            ):
                pass  # A deberc is also a hand.
            case ast.Attribute(attr=word) | ast.Name(word) | ast.Constant(str(word)):
                words.append((node.lineno, word))
    for line, word in words:
        if (game := word.lower().removeprefix("game_")) in GAMES:
            yield line, game


def misplaced_games() -> Iterator[str]:
    for folder, root in (FOLDERS | {"training": "training"}).items():
        for path in sorted(Path(folder).rglob("*.py")):
            if str(path) in NAMING_GAMES or path.is_relative_to("src/trickhall/api"):
                continue
            package = ".".join([root, *path.parent.relative_to(folder).parts])
            for line, game in sorted(set(games_named(path, package))):
                homes = f"src/trickhall/games/{game}/", f"src/trickhall/wire/games/{game}.py"
                if not str(path).startswith(homes):
                    yield f"{path}:{line}: names {game}, but should ask the game"


def violations() -> Iterator[str]:
    for folder, root in FOLDERS.items():
        for path in sorted(Path(folder).rglob("*.py")):
            package = ".".join([root, *path.parent.relative_to(folder).parts])
            for line, imported in imports(path, package):
                if reason := objection(package, imported):
                    yield f"{path}:{line}: imports {imported}, but {reason}"


if __name__ == "__main__":
    sys.exit("\n".join([*violations(), *misplaced_games()]) or 0)
