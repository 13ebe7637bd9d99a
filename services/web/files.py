"""The client's files, compressed once and served from memory."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from aiohttp import hdrs, web

FOLDER = Path(__file__).with_name("static")
CONSOLE = "/console/"
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}


@dataclass(frozen=True)
class File:
    content: bytes
    media_type: str

    @cached_property
    def _compressed(self) -> bytes:
        return gzip.compress(self.content, mtime=0)

    @cached_property
    def _etag(self) -> str:
        return f'W/"{hashlib.sha256(self.content).hexdigest()[:20]}"'

    def serve(self, request: web.BaseRequest) -> web.Response:
        # Checked on each load, so that a page never mixes the modules of two releases.
        headers = {"Cache-Control": "no-cache", "ETag": self._etag, "Vary": "Accept-Encoding"}
        if self._etag in request.headers.get(hdrs.IF_NONE_MATCH, ""):
            return web.Response(status=304, headers=headers)
        body = self.content
        if "gzip" in request.headers.get(hdrs.ACCEPT_ENCODING, ""):
            body, headers["Content-Encoding"] = self._compressed, "gzip"
        return web.Response(
            body=body, headers=headers, content_type=self.media_type, charset="utf-8"
        )


def files_by_path() -> dict[str, File]:
    """For the public, so without the console's."""
    return {path: file for path, file in _all_files().items() if not path.startswith(CONSOLE)}


def console_files() -> dict[str, File]:
    """The client's page and parts, with the console's script in charge."""
    files = _all_files()
    files["/"] = File(files["/"].content.replace(b"js/main.js", b"console/main.js"), "text/html")
    files["/js/lobby/player-menu.js"] = files[f"{CONSOLE}player-menu.js"]
    return files


def _all_files() -> dict[str, File]:
    files = {
        f"/{path.relative_to(FOLDER).as_posix()}": File(path.read_bytes(), MEDIA_TYPES[path.suffix])
        for path in FOLDER.rglob("*")
        if path.suffix in MEDIA_TYPES
    }
    files["/"] = files.pop("/index.html")
    return files
