from tests.rules.support import after, deberc
from trickhall.bots import Level


def last_to_play_on_a_trick(*, partner_is_winning):
    """The seat must follow with the eight or the ten of clubs, and cannot win with either."""
    first, third = ("AD", "9C") if partner_is_winning else ("9C", "AD")
    hands = [
        f"7C {first} JC KC 8D TD | QD 8H",
        "AC QC 7D 9D JD KD | 7S 9S",
        f"{third} JS KS TH QH 8S | TS QS",
        "8C TC AS 7H 9H JH | KH AH",
    ]
    start = after(deberc(*hands, upcard="AH"), "pass, pass, pass, pass, trump D")
    return after(start, f"7C, AC, {third}")


QUICK_LEVELS = [level for level in Level if level is not Level.MASTER]
