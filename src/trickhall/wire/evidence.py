"""The words of a flag's evidence, which the console translates."""

from enum import StrEnum


class Label(StrEnum):
    WITH_EXPERT = "Close calls that went the expert's way"
    WITH_MASTER = "Other moves that were the master's"
    INSIGHT = "Standard errors by which their moves suit the other's hidden cards"
    GIVING_UP = "Opponents who left, or played as if at random"
    MOVES = "Moves compared"
    MATCHES = "Matches weighed"
