"""Counts results in memory. No I/O."""

from collections import defaultdict
from collections.abc import Sequence

from .careers import Career
from .ladders import Ladder
from .plays import Play
from .rating import rate
from .standings import Standing


class Ledger:
    """Someone whom it does not hold is taken to be new."""

    def __init__(self) -> None:
        self.careers: defaultdict[str, Career] = defaultdict(Career)
        self.standings: dict[tuple[str, Ladder], Standing] = {}
        self.openings: dict[Ladder, int] = {}
        """When each ladder's first rated match ended, in Unix time, even if it was voided."""
        self.hidden: set[str] = set()
        self.deleted: set[str] = set()

    def standing(self, player_id: str, ladder: Ladder) -> Standing:
        if (standing := self.standings.get((player_id, ladder))) is None:
            standing = Standing(player_id, ladder, listed=player_id not in self.hidden)
            self.standings[player_id, ladder] = standing
        return standing

    def count(self, match: Sequence[Play]) -> None:
        """Notes on each play what it changed for its person."""
        if not match[0].unrated:
            standings = [self.standing(play.player_id, play.ladder) for play in match]
            opened_at = self.openings.setdefault(
                match[0].ladder, int(match[0].ended_at.timestamp())
            )
            rate(match, [standing.form for standing in standings], opened_at)
            for play, standing in zip(match, standings, strict=True):
                standing.add(play)
        for play in match:
            if play.player_id in self.deleted:
                # Of a deleted player, only what rated the others is kept.
                play.tally, play.experience_due = {}, 0
            else:
                self.careers[play.player_id].add(play)
