"""The address at which the browser client opens a shared match."""

import re
from typing import NamedTuple, Self

from trickhall.errors import TrickhallError

_FORM = re.compile(
    r"(?:.*/shared/)?([0-9a-f]{32})(?:/(\d)(?:/(\d{1,9})(t)?)?)?[\s/.,)>]*", re.I | re.ASCII
)


class ShareLink(NamedTuple):
    code: str
    seat: int | None = None
    version: int = 1
    """The step of the match at which it opens."""
    at_trick: bool = False
    """That step ends a deal, and the link shows its last trick, not the deal that follows."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Takes a whole address, or just the code."""
        if not (parts := _FORM.fullmatch(text.strip())):
            raise TrickhallError("that is not a link to a shared match")
        code, seat, version, at_trick = parts.groups()
        return cls(code.lower(), int(seat) if seat else None, int(version or 1), bool(at_trick))

    def url(self, site: str) -> str:
        """`site` is where browsers reach the server, as in "https://cards.example"."""
        place = "" if self.seat is None else f"/{self.seat}/{self.version}{'t' * self.at_trick}"
        return f"{site.rstrip('/')}/#/shared/{self.code}{place}"
