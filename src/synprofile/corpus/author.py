"""What the readers return."""

from dataclasses import dataclass, field

from synprofile.corpus.names import MISSING, fold
from synprofile.errors import SynprofileError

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
    cut: int = 0
    """How many of `posts` are only a beginning, as the source says."""

    def own_columns(self) -> dict[str, str]:
        """The author's one value in each kept column. A column whose cells are all empty is absent."""
        own = {}
        for name, cells in self.columns.items():
            values: dict[str, str] = {}
            for cell in dict.fromkeys(cells):
                if cell not in MISSING:
                    values.setdefault(fold(cell), cell)
            if len(values) > 1:
                first, second, *_ = values.values()
                raise SynprofileError(
                    f"column {name} varies within the author {self.id} ({first!r}, {second!r});"
                    " it must have one value an author"
                )
            if values:
                [own[name]] = values.values()
        return own
