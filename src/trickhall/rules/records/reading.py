"""Finds the JSON values in a file that holds one record, an array of them, or one per line."""

import json
import re
from collections.abc import Iterable, Iterator
from io import StringIO, TextIOWrapper
from itertools import chain
from typing import Any, BinaryIO, NamedTuple

from trickhall.errors import TrickhallError

MAX_CHARACTERS = 64 * 2**20
"""The most in one line, or in a file that is not one record per line."""
MAX_NESTING = 64

_TOO_LONG = f"longer than {MAX_CHARACTERS:,} characters; write one record per line"
_TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"
_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"\s*")
_LINE = re.compile(r".*\n|.+")
_ARRAY_OF_RECORDS = re.compile(r"\s*\[\s*([{\]]|$)")
_NOT_A_RECORDS_LINE = re.compile(r"^(?!\{)[^\S\n]*\S", re.MULTILINE)
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


class UnreadableFile(TrickhallError, ValueError):
    """A file from which no record can be had."""


class Entry(NamedTuple):
    """A JSON value and the line it starts on, or else what is wrong on that line."""

    line: int
    value: Any = None
    problem: str | None = None


class _Line(NamedTuple):
    number: int
    text: str


def read_entries(stream: BinaryIO) -> Iterator[Entry]:
    """With one record per line, each is given before the next line is read."""
    lines = _lines(stream)
    first = next((line for line in lines if line.text.strip()), None)
    if first is None:
        raise UnreadableFile("it is empty")
    if "\0" in first.text:
        raise UnreadableFile("it is not UTF-8 text; save it as UTF-8")

    # An unfinished first line opens a document, unless a whole record on a later line shows that
    # it was only cut short.
    head: Iterable[_Line] = [first]
    is_array = _ARRAY_OF_RECORDS.match(first.text)
    if is_array and not _is_unfinished(first.text):
        yield from _document(first.number, first.text)
        head = []
    elif _is_unfinished(first.text):
        # One text, since a list of short lines would take a hundred times their size.
        gathered = StringIO()
        size = gathered.write(first.text)
        for line in lines:
            size += gathered.write(line.text)
            if not is_array and _is_record(line):
                break
            if size > MAX_CHARACTERS:
                raise UnreadableFile(f"it is {_TOO_LONG}")
        else:
            if is_array or _NOT_A_RECORDS_LINE.search(gathered.getvalue()):
                yield from _document(first.number, gathered.getvalue())
                return
        found = enumerate(_LINE.finditer(gathered.getvalue()), first.number)
        head = (_Line(number, text[0]) for number, text in found)
    yield from (_line_entry(line) for line in chain(head, lines) if line.text.strip())


def _lines(stream: BinaryIO) -> Iterator[_Line]:
    """The stream's lines. Of one past the limit, just enough is kept to show that it is."""
    text = TextIOWrapper(stream, "utf-8", "surrogateescape")
    try:
        number = 0
        while line := text.readline(MAX_CHARACTERS + 1):
            rest = line
            while len(rest) > MAX_CHARACTERS and not rest.endswith("\n"):
                rest = text.readline(MAX_CHARACTERS + 1)
            number += 1
            # Files that were joined together have a byte order mark on later lines too.
            yield _Line(number, line.removeprefix("\ufeff"))
    finally:
        if not stream.closed:
            text.detach()


def _is_unfinished(text: str) -> bool:
    """Whether a line reads as the start of something longer."""
    text = text.strip()
    if text.endswith(("{", "[", ",")):
        return True
    if _ARRAY_OF_RECORDS.match(text):
        # Parsing a large array whole would take many times its size in memory.
        return not text.endswith("]") or text.count("[") > text.count("]")
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        return isinstance(error, json.JSONDecodeError) and error.pos == len(text)
    return False


def _is_record(line: _Line) -> bool:
    if '"deals"' not in line.text:
        return False
    value = _line_entry(line).value
    return isinstance(value, dict) and "game" in value


def _line_entry(line: _Line) -> Entry:
    text = line.text.rstrip()
    if len(line.text) > MAX_CHARACTERS:
        return Entry(line.number, problem=_TOO_LONG)
    try:
        return _undecoded(line.number, text) or _entry(line.number, json.loads(text))
    except (ValueError, RecursionError) as error:
        return _failure(line.number, error)


def _document(first: int, text: str) -> Iterator[Entry]:
    """The values of a text that may span lines, or those of its array, one at a time."""
    text, number = text.rstrip(), first
    if len(text) > MAX_CHARACTERS:
        raise UnreadableFile(f"it is {_TOO_LONG}")
    if undecoded := _undecoded(first, text):
        raise UnreadableFile(f"line {undecoded.line} is {undecoded.problem}")
    counted = 0
    try:
        for start, value in _values(text):
            number += text.count("\n", counted, start)
            counted = start
            yield _entry(number, value)
    except (ValueError, RecursionError) as error:
        yield _failure(first, error)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    def skip_space(position: int) -> int:
        return _SPACE.match(text, position).end()  # type: ignore[union-attr]

    at = skip_space(0)
    in_array = text.startswith("[", at)
    at = skip_space(at + in_array)
    while not text.startswith("]", at) if in_array else at < len(text):
        value, end = _DECODER.raw_decode(text, at)
        yield at, value
        at = skip_space(end)
        if in_array and not text.startswith((",", "]"), at):
            raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
        at = skip_space(at + text.startswith(",", at))
    if in_array and at + 1 < len(text):
        raise json.JSONDecodeError("Extra data", text, skip_space(at + 1))


def _entry(number: int, value: Any) -> Entry:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        level = [node for node in level if isinstance(node, (dict, list))]
        if not level:
            return Entry(number, value)
        level = [*chain.from_iterable(n.values() if isinstance(n, dict) else n for n in level)]
    return Entry(number, problem=_TOO_DEEP)


def _undecoded(first: int, text: str) -> Entry | None:
    if text.isascii() or not (byte := _UNDECODED_BYTE.search(text)):
        return None
    number = first + text.count("\n", 0, byte.start())
    return Entry(number, problem="not UTF-8 text; save it as UTF-8")


def _failure(first: int, error: ValueError | RecursionError) -> Entry:
    if isinstance(error, RecursionError):
        return Entry(first, problem=_TOO_DEEP)
    if not isinstance(error, json.JSONDecodeError):
        return Entry(first, problem="a number has too many digits")
    cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    if error.pos == len(error.doc):
        cause = "it is cut short"
    return Entry(first + error.lineno - 1, problem=f"not valid JSON: {cause}")
