"""A player's level, ratings, statistics and achievements, as lines of text."""

import asyncio
from collections.abc import Iterator

from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.cli.match_report import describe_needs
from trickhall.cli.text import printable
from trickhall.client import Client, Refusal
from trickhall.games.catalog import TERMS
from trickhall.wire.values import GAMES

GAME_TERMS = {number: TERMS[game] for game, number in GAMES.items()}
PATIENCE = 5.0
BADGES = {
    pb.BADGE_CHAMPION: "Champion",
    pb.BADGE_SECOND: "Second place",
    pb.BADGE_THIRD: "Third place",
    pb.BADGE_TOP_TENTH: "Top 10%",
    pb.BADGE_RANKED: "Ranked",
}


async def career_lines(client: Client, player_id: str, all_achievements: bool) -> list[str]:
    try:
        async with asyncio.timeout(PATIENCE):
            answer = await client.ranking.GetCareer(pb.GetCareerRequest(player_id=player_id))
    except (Refusal, TimeoutError):
        return ["The level, ratings and achievements are unavailable just now."]
    return [printable(line) for line in _lines(answer.career, all_achievements)]


def _lines(career: pb.Career, all_achievements: bool) -> Iterator[str]:
    level = career.level
    yield f"Level {level.number}: {level.experience:,} experience, next at {level.next_at:,}"

    yield ""
    yield "Ratings" if career.ratings else "No rating yet: `trickhall play --ranked` earns one."
    for rating in career.ratings:
        ladder = _title(rating.ladder)
        rank = f"rank {rating.rank:,}" if rating.rank else "no rank"
        standing = f"{rank}, won {rating.wins} of {rating.matches}"
        yield f"  {ladder:<20} {rating.rating:>5}  {standing}{', provisional' * rating.provisional}"
        if rating.HasField("needs"):
            yield f"    A rank needs {describe_needs(rating.needs)}."

    if finishes := [finish for finish in career.seasons if finish.badge]:
        yield from ("", "Season badges")
    for finish in finishes:
        place = f"rank {finish.rank:,} of {finish.ranked_players:,}, rating {finish.rating}"
        badge = BADGES.get(finish.badge, BADGES[pb.BADGE_RANKED])
        yield f"  {finish.season.id}  {_title(finish.ladder):<20} {badge}: {place}"

    if played := [game for game in career.statistics if game.matches]:
        yield from ("", "Statistics")
        yield from (f"  {GAME_TERMS[game.game].title:<20} {_figures(game)}" for game in played)

    earned = sum(each.HasField("earned_at") for each in career.achievements)
    yield from ("", f"Achievements: {earned} of {len(career.achievements)}")
    for each in sorted(career.achievements, key=lambda each: not each.HasField("earned_at")):
        if each.HasField("earned_at") or each.progress or all_achievements:
            progress = "✓" if each.HasField("earned_at") else f"{each.progress}/{each.goal}"
            yield f"  {progress:>7}  {each.title}: {each.description}"


def _title(ladder: pb.Ladder) -> str:
    return f"{GAME_TERMS[ladder.game].title}, {ladder.seats} seats"


def _figures(game: pb.Statistics) -> str:
    won = f"won {game.wins} of {game.matches}"
    if "bid" in GAME_TERMS[game.game].score_parts:
        return f"{won}; {game.bid_accuracy:.0%} of bids exact"
    declared = f"made {game.declared_won} of {game.declared} as declarer"
    return f"{won}; {declared}; bides {game.bides}, skis {game.skis}, bellas {game.bellas}"
