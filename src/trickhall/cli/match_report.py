"""What a match changed for a player, and what their rank still needs, in words."""

from collections.abc import Iterator

from rich.text import Text

from trickhall.api.ranking.v1.ranking_pb2 import UNRATED_NOT_MATCHMADE, MatchReport, RankNeeds


def describe_report(report: MatchReport) -> Iterator[Text]:
    if report.HasField("rating"):
        before, after = report.rating.before, report.rating.after
        change = (f"{after - before:+}", "bold green" if after >= before else "bold red")
        yield Text.assemble(f"Rating: {before} → {after} (", change, ").")
    elif report.unrated != UNRATED_NOT_MATCHMADE:
        yield Text(f"Unrated: {report.unrated_reason}.")
    if report.rating_limit:
        yield Text(f"Limited: {report.rating_limit_reason}.")
    if report.HasField("needs"):
        yield Text(f"A rank needs {describe_needs(report.needs)}.")
    level = report.level
    why = f" ({report.experience_limit_reason})" if report.experience_limit else ""
    yield Text.assemble(
        f"Experience: +{report.experience_gained}{why}. ",
        (f"You reached level {level.number}!", "bold green")
        if report.level_gained
        else f"Level {level.number}, with {level.next_at - level.experience} to the next.",
    )
    for earned in report.achievements:
        yield Text.assemble(
            "Achievement: ", (earned.title, "bold yellow"), f". {earned.description}"
        )


def describe_needs(needs: RankNeeds) -> str:
    """To follow "A rank needs "."""
    missing = []
    if needs.matches:
        matches = "match" if needs.matches == 1 else "matches"
        missing.append(f"{needs.matches} more {matches} against established players")
    if needs.opponents:
        missing.append(f"{needs.opponents} more established opponent{'s' * (needs.opponents > 1)}")
    return " and ".join(missing) or "a rated match, after a whole season without one"
