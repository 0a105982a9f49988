"""Finding a parser's tokens in the text as it was written, before it was cleaned."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from synprofile.text.normalise import clean


class Token(NamedTuple):
    """A piece of a text. Together with their spaces, a text's tokens spell it exactly."""

    form: str
    words: int
    """How many words of the trees it stands for."""
    space: str
    """What follows it: white space, and anything invisible within that."""


def as_written(text: str, tokens: Sequence[tuple[str, int]]) -> list[Token]:
    """The tokens that `Parser.tokens` gave for the text, with the text's own characters and spaces."""
    text = unicodedata.normalize("NFC", text)
    starts, found, first = _starts(text), [], 0
    for form, words in tokens:
        stop = first + len("".join(form.split()))
        piece, first = text[starts[first] : starts[stop]], stop
        # A token may have spaces in it, as Vietnamese words do.
        form = " ".join(piece.split()[: form.count(" ") + 1])
        found.append(Token(form, words, piece[len(form) :] if piece.startswith(form) else " "))
    return found


def _starts(text: str) -> list[int]:
    """The place of each character that cleaning leaves, spaces apart, and then the end of the text."""
    starts: list[int] = []
    plain = text.isascii() and text.isprintable()
    for chunk in re.finditer(r"\S+", text):
        cleaned = chunk[0] if plain else clean(chunk[0])
        if cleaned == chunk[0]:
            starts += range(*chunk.span())
        elif cleaned:
            starts += [chunk.start() + place for place in _places(cleaned, chunk[0])]
    return [*starts, len(text)]


def _places(cleaned: str, written: str) -> Sequence[int]:
    """Where each character came from. What was dropped goes with the one before it, if there is one."""
    places: list[int] = []
    for place, character in enumerate(written):
        wanted = cleaned[len(places) : len(places) + 1]
        if wanted and wanted in (character, clean(character)):
            places.append(place)
    # Where a letter and its accent were joined, the text is still kept, though the tokens may be shifted.
    return [0, *places[1:]] if len(places) == len(cleaned) else range(len(cleaned))
