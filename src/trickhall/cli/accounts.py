"""A deal's score as a sum for each side, and its surprises as sentences."""

from collections.abc import Iterator, Sequence

from trickhall.cli.naming import side_names
from trickhall.cli.text import printable
from trickhall.games.accounts import Account, Part, PartKind, Remark, RemarkKind
from trickhall.rules import Rules, ScoreLine

_PARTS = {
    PartKind.CARDS: "in cards",
    PartKind.LAST_TRICK: "last trick",
    PartKind.RUNS: "runs",
    PartKind.BELLA: "bella",
    PartKind.HANDED_OVER: "handed over",
    PartKind.TAKEN_OVER: "taken over",
    PartKind.INTO_POT: "into the pot",
    PartKind.POT_WON: "from the pot",
    PartKind.BIDE_PENALTY: "bide penalty",
    PartKind.SKI: "ski",
    PartKind.TRICKS: "for tricks",
    PartKind.EXACT_BID: "for an exact bid",
    PartKind.OVERTRICKS: "for taking {tricks} on a bid of {bid}",
    PartKind.UNDERTRICKS: "for taking {tricks} on a bid of {bid}",
}
_REMARKS = {
    RemarkKind.VOID: "Everyone passed twice, so the deal is void.",
    RemarkKind.SECOND_VOID: "That is two in a row, so the next dealer may not pass twice.",
    RemarkKind.DEBERC: "{who} held seven trumps in a row: a deberc, which wins the match at once.",
    RemarkKind.RUN_LOST_ON_KIND: "{who} called a tierce, which lost to a poltinnik.",
    RemarkKind.RUN_LOST_ON_RANK: "{who} called a run that lost to one with a higher top card.",
    RemarkKind.RUN_LOST_TO_TRUMP: "{who} called a run that lost to an equal one in trumps.",
    RemarkKind.RUN_LOST_ON_TURN: "{who} called a run that lost to an equal one called earlier.",
    RemarkKind.RUNS_WITHOUT_TRICK: "{who} showed runs for {points}, but runs need a trick.",
    RemarkKind.BIDE: (
        "A bide: {who} chose trump and made {points} against {against}, and so kept nothing."
    ),
    RemarkKind.BIDE_SHARED: "The best rivals tied, so they split those points.",
    RemarkKind.BIDE_PENALTY: "Bide {bides} costs {points}.",
    RemarkKind.HANGING_BIDE: (
        "A hanging bide: {who} chose trump and only tied, so {points} went into the pot."
    ),
    RemarkKind.TAKES_ALL: "{who} made the most, and took all the points.",
    RemarkKind.SKI: "A ski: {who} took no trick.",
    RemarkKind.POT_WON: "{who} made the most, and won the pot of {points}.",
    RemarkKind.POT_STAYS: "Nobody made the most alone, so the pot of {points} stays.",
    RemarkKind.POT_LOST: "The match is over, so nobody gets the pot of {points}.",
    RemarkKind.LEAD_SHARED: "The lead is shared at {points}, so play goes on.",
}


def account_told(
    rules: Rules, line: ScoreLine, account: Account, names: Sequence[str]
) -> Iterator[str]:
    """A line of plain text for each side's sum, and then for each remark."""
    sides = zip(side_names(rules, names), line.seats, account.parts, strict=False)
    for name, score, parts in sides:
        if parts:
            terms = _terms(parts).format(tricks=score.tricks, bid=score.bid)
            yield f"{name}: {terms} = {score.change:+}, total {score.total}."
    yield from (remark_told(remark, names) for remark in account.remarks)


def remark_told(remark: Remark, names: Sequence[str]) -> str:
    who = printable(" & ".join(names[seat] for seat in remark.seats))
    return _REMARKS[remark.kind].format(who=who, **remark._asdict())


def _terms(parts: Sequence[Part]) -> str:
    first, *others = parts
    signed = [
        f"{'-' if points < 0 else '+'} {abs(points)} {_PARTS[kind]}" for kind, points in others
    ]
    return " ".join([f"{first.points} {_PARTS[first.kind]}", *signed])
