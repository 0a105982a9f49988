"""What the readers return."""

from dataclasses import dataclass, field

Labels = dict[str, str | float]
"""Known labels by name: a string is a class, a float is a number. Unknown labels are absent."""


@dataclass
class Author:
    """One account's own posts. Other people's words are only counted, in `reposts`."""

    id: str
    posts: list[str]
    reposts: int = 0
    lang: str | None = None
    """The language that the file declares, as a lower-case code."""
    source: str = ""
    """The file or folder, for messages."""
    conllu: str | None = None
    """The file's CoNLL-U text when the input is already parsed; `posts` then holds its sentences' text."""
    left_out: dict[str, int] = field(default_factory=dict)
    """Counts of what was not used, by kind, such as "direct messages"."""
    aliases: tuple[str, ...] = ()
    """The account's stable id and its earlier names, by any of which a truth table may name it."""
    columns: dict[str, list[str]] = field(default_factory=dict)
    """For each column in `ReadOptions.keep`, its cell for each of `posts`."""
    labels: Labels = field(default_factory=dict)
    person: str | None = None
    """The truth table's person column: authors that share it are the same person."""
    corpus: str = ""
    """The training corpus that the author came from."""
