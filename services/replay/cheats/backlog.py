"""The announcements that have yet to be searched, newest first. No I/O."""

SEARCHED_AT_ONCE = 5000
MOST_GAPS = 100


class Backlog:
    """A gap `(after, last)` is the numbers above `after`, up to `last`."""

    def __init__(self, position: int) -> None:
        self._head = position
        self._gaps: list[tuple[int, int]] = []

    @property
    def position(self) -> int:
        """Nothing up to here is waiting."""
        return self._gaps[0][0] if self._gaps else self._head

    def extend_to(self, head: int) -> None:
        if head > self._head:
            self._gaps.append((self._head, head))
            self._head = head
        if len(self._gaps) > MOST_GAPS:
            # What lay between the two is searched again, and found to have been studied.
            self._gaps[:2] = [(self._gaps[0][0], self._gaps[1][1])]

    def newest(self) -> tuple[int, int] | None:
        if not self._gaps:
            return None
        after, last = self._gaps[-1]
        return max(after, last - SEARCHED_AT_ONCE), last

    def strike_from(self, number: int) -> None:
        """Of the newest gap, this and all that is later are done."""
        after, _ = self._gaps.pop()
        if number - 1 > after:
            self._gaps.append((after, number - 1))
