"""Keeps the rules and the bots pure, and the services apart. Run it from the project's root.

It reads the files, because import checkers that walk a package do not see that services/ is
installed as trickhall.services.
"""

import ast
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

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
    "trickhall.bots": ["trickhall.errors", "trickhall.games", "trickhall.rules", "numpy", "numba"],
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


def violations() -> Iterator[str]:
    for folder, root in FOLDERS.items():
        for path in sorted(Path(folder).rglob("*.py")):
            package = ".".join([root, *path.parent.relative_to(folder).parts])
            for line, imported in imports(path, package):
                if reason := objection(package, imported):
                    yield f"{path}:{line}: imports {imported}, but {reason}"


if __name__ == "__main__":
    sys.exit("\n".join(violations()) or 0)
