"""Seeded damage to the JSON and the bytes of a good file."""

import json
from copy import deepcopy

ODD_VALUES = [
    *(None, True, False, 0, 1, -1, 2, 4, 5, 33, 99, 2**31, 2**32 - 1, 2**63, 10**30, 10**400),
    *(0.5, 2.0, 1e308, float("inf"), float("nan")),
    *("", " ", "2", "²", "x", "\0", "\ud800", "\x1b[2J", "[/b]", "{0}", "%s", "я" * 300),
    *("AH", "bid 9", "bid ²", "bid " + "9" * 5000, "trump", "QH runs bella", "swap", "take"),
    *("CARD_AS", "CARD_UNSPECIFIED", "SUIT_UNSPECIFIED", "ENDING_ABORTED", "deberc", "trick_call"),
    *("0001-01-01T00:00:00Z", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "1e99s"),
    *([], [[]], [None], [99], ["x"], [{}], list(range(40)), {}, {"x": 1}, {"\ud800": 1}),
]
ODD_BYTES = [
    b"\0",
    b"\xff",
    b"\xef\xbb\xbf",
    b"\n",
    b"\r",
    b'"',
    b"\\",
    b"[",
    b"]",
    b"{",
    b"}",
    b",",
]


def places_in(value, path=()):
    """The path to every value within a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places_in(value[key], (*path, key))


def with_odd_values(lines, random):
    """A file's JSON lines, with a value or two replaced, dropped, repeated or put elsewhere."""
    lines = deepcopy(lines)
    for _ in range(random.choice([1, 1, 1, 2])):
        # Each field is as likely as another, however many cards and moves there are.
        by_field = {}
        for place in places_in(lines):
            field = tuple(key if isinstance(key, str) else 0 for key in place)
            by_field.setdefault(field, []).append(place)
        if not by_field:
            break
        alike = random.choice(list(by_field.values()))
        (holder, key), (other, others_key) = (_holder(lines, random.choice(alike)) for _ in "ab")
        match random.randrange(8):
            case 0:
                del holder[key]
            case 1:
                holder[key] = deepcopy(other[others_key])
            case 2 if isinstance(holder, list):
                holder.insert(key, deepcopy(holder[key]))
            case _:
                holder[key] = deepcopy(random.choice(ODD_VALUES))
    return lines


def with_odd_bytes(data, random):
    start = random.randrange(len(data))
    end = random.choice([start, start + 1, start + 50, len(data)])
    return data[:start] + random.choice([b"", random.randbytes(3), *ODD_BYTES]) + data[end:]


def as_file(lines):
    return "".join(f"{json.dumps(line)}\n" for line in lines).encode()


def _holder(value, place):
    for key in place[:-1]:
        value = value[key]
    return value, place[-1]
