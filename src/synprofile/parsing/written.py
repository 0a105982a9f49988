"""Finding a parser's tokens in the text as it was written, before it was cleaned."""

import re
from collections.abc import Iterator, Sequence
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
    """The tokens that `Parser.tokens` gave for the text, with the text's own characters and spaces.

    Cleaning swaps some characters and drops others, so a token is the shortest piece that is as long once
    it is cleaned.
    """
    chunks = list(_chunks(text))[::-1]
    found = []
    chunk, space, start, plain = "", "", 0, True
    for form, words in tokens:
        piece, left = "", len("".join(form.split()))
        while left > 0:  # More than once only if the token has spaces in it, as Vietnamese words do.
            if start == len(chunk):
                piece += " " if piece else ""
                (chunk, space, plain), start = chunks.pop(), 0
            stop = min(start + left, len(chunk))
            if not plain:
                while stop < len(chunk) and len(clean(chunk[start:stop])) < left:
                    stop += 1
                if not clean(chunk[stop : stop + 1]) and not clean(chunk[stop:]):
                    stop = len(chunk)
            left -= stop - start if plain else len(clean(chunk[start:stop]))
            piece, start = piece + chunk[start:stop], stop
        found.append(Token(piece, words, space if start == len(chunk) else ""))
    return found


def _chunks(text: str) -> Iterator[tuple[str, str, bool]]:
    """What lies between spaces and is visible, what follows it, and whether it is clean already."""
    last, space, plain, all_plain = "", "", True, text.isascii() and text.isprintable()
    for chunk, after in re.findall(r"(\S+)(\s*)", text):
        cleaned = chunk if all_plain else clean(chunk)
        if not cleaned:
            space += chunk + after
            continue
        if last:
            yield last, space, plain
        last, space, plain = chunk, after, cleaned == chunk
    if last:
        yield last, space, plain
