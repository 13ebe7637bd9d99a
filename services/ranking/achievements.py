"""Each achievement is a feat, done so many times."""

from typing import NamedTuple

from trickhall.api.game.v1.game_pb2 import GAME_DEBERC, GAME_TRICK_CALL, GAME_UNSPECIFIED, Game

from .feats import Feat


class Achievement(NamedTuple):
    id: str
    title: str
    description: str
    feat: Feat
    goal: int
    game: Game.ValueType


_BY_GAME: dict[Game.ValueType, list[tuple[str, str, str, Feat, int]]] = {
    GAME_UNSPECIFIED: [
        ("first_match", "Take a Seat", "Finish a match.", "finished", 1),
        ("regular", "Regular", "Finish 100 matches.", "finished", 100),
        ("first_win", "First Win", "Win a match.", "wins", 1),
        ("champion", "Champion", "Win 50 matches.", "wins", 50),
        ("hot_streak", "Hot Streak", "Win five matches in a row.", "best_streak", 5),
        ("contender", "Contender", "Finish ten rated matches.", "rated", 10),
        ("giant_killer", "Giant Killer", "Win against an expert bot.", "experts_beaten", 1),
    ],
    GAME_TRICK_CALL: [
        ("true_to_your_word", "True to Your Word", "Meet 100 bids.", "exact_bids", 100),
        ("flawless", "Flawless", "Meet all eight bids of a match.", "flawless_matches", 1),
        ("ghost", "Ghost", "Meet a bid of 0 with seven or eight cards.", "long_nils", 1),
        ("high_roller", "High Roller", "Meet a bid of five or more.", "high_bids", 1),
        ("slam", "Slam", "Bid and take every trick with four or more cards.", "slams", 1),
        ("photo_finish", "Photo Finish", "Win after trailing into the last deal.", "late_wins", 1),
    ],
    GAME_DEBERC: [
        ("declarer", "Declarer", "Win 25 deals after choosing trump.", "declared_won", 25),
        ("spoiler", "Spoiler", "Hand another side ten bides.", "bides_given", 10),
        ("royal_couple", "Royal Couple", "Call bella ten times.", "bellas", 10),
        ("poltinnik", "Poltinnik", "Score 50 or more for runs in one deal.", "big_runs", 1),
        ("ski_instructor", "Ski Instructor", "Take every trick of a deal.", "sweeps", 1),
        ("egg_thief", "Egg Thief", "Win the pot after a hanging bide.", "pots", 1),
        ("clean_sheet", "Clean Sheet", "Win to 501 or 1001 with no bide or ski.", "clean_wins", 1),
        ("comeback", "Comeback", "Win after trailing by 200 or more.", "comebacks", 1),
        ("big_game", "Big Game", "Win a match to 1001.", "big_games_won", 1),
        ("deberc", "Deberc!", "Win with seven trumps in a row.", "debercs", 1),
    ],
}

ACHIEVEMENTS = {row[0]: Achievement(*row, game) for game, rows in _BY_GAME.items() for row in rows}

BY_FEAT = {
    feat: [achievement for achievement in ACHIEVEMENTS.values() if achievement.feat == feat]
    for feat in {achievement.feat for achievement in ACHIEVEMENTS.values()}
}
