"""Sorting posts by author in bounded memory: what doesn't fit waits in a temporary file."""

import tempfile
from array import array
from typing import IO

import msgspec

from synprofile.corpus.posts import Post
from synprofile.errors import SynprofileError

MAX_HELD = 200_000_000
"""Bytes of posts in memory."""

_ENCODER = msgspec.msgpack.Encoder()
_DECODER = msgspec.msgpack.Decoder(list[Post])
_ARRAY = b"\xdd"
"""MessagePack's mark of a list, which its length follows in four bytes."""


class Pile:
    """One writer's posts."""

    __slots__ = ("count", "held", "spans")

    def __init__(self) -> None:
        self.count = 0
        self.held = bytearray()
        self.spans = array("q")
        """The start and the size of each piece in the temporary file."""


class Spool:
    """The file has no name, so no one else can open it, and it goes when the process ends in any way."""

    def __init__(self) -> None:
        self._filled: list[Pile] = []
        self._held = 0
        self._file: IO[bytes] | None = None

    def add(self, pile: Pile, post: Post) -> None:
        try:
            packed = _ENCODER.encode(post)
        except UnicodeEncodeError:
            packed = _ENCODER.encode([_whole_characters(value) for value in msgspec.structs.astuple(post)])
        if not pile.held:
            self._filled.append(pile)
        pile.held += packed
        pile.count += 1
        self._held += len(packed)
        if self._held > MAX_HELD:
            self._spill()

    def posts(self, pile: Pile) -> list[Post]:
        pieces = [_ARRAY, pile.count.to_bytes(4)]
        if self._file:
            for start, size in zip(pile.spans[::2], pile.spans[1::2], strict=True):
                self._file.seek(start)
                pieces.append(self._file.read(size))
        return _DECODER.decode(b"".join([*pieces, pile.held]))

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _spill(self) -> None:
        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            end = self._file.seek(0, 2)
            for pile in self._filled:
                pile.spans.extend((end, len(pile.held)))
                end += self._file.write(pile.held)
                pile.held = bytearray()
            self._file.flush()
        except OSError as error:
            cause = f"can't keep posts in {tempfile.gettempdir()}: {error.strerror}"
            raise SynprofileError(f"{cause}; set TMPDIR to a folder with room for their text") from None
        self._filled, self._held = [], 0


def _whole_characters(value: object) -> object:
    """Without the half of an emoji that is left where a text was cut."""
    if isinstance(value, tuple):
        return tuple(map(_whole_characters, value))
    return value.encode(errors="ignore").decode() if isinstance(value, str) else value
