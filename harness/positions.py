"""Records of one deal, from hands written as "7S 8S AS", and matches made of them."""

import json


def deberc(hands, upcard, draws, moves, dealer=None, **rules):
    cards = {"hands": [h.split() for h in hands], "draws": [d.split() for d in draws]}
    deal = cards | {"upcard": upcard, "moves": moves}
    dealer = len(hands) - 1 if dealer is None else dealer
    return {
        "game": "deberc",
        "seats": len(hands),
        "dealer": dealer,
        "rules": rules,
        "deals": [deal],
    }


def trick_call(hands, dealer, *moves, **rules):
    deal = {"hands": [hand.split() for hand in hands], "moves": list(moves)}
    table = {"game": "trick_call", "seats": len(hands), "dealer": dealer}
    return table | {"rules": rules, "deals": [deal]}


async def stage(system, record, player_ids, *options):
    """The id of a match after all of the record's moves. Bots take the seats that are left."""
    words = ("admin", "stage", "-", *player_ids, "--moves=all", "--pace=0", *options)
    staged = await system.command(*words, stdin=json.dumps(record))
    assert staged.returncode == 0, staged.stderr
    return staged.stdout.strip()
