"""What a user can say to settle an ambiguous file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    """The column, or JSON key, that holds the posts: `--text-column`."""
    author_column: str | None = None
    """The column, or JSON key, that says whose post it is: `--author-column`."""
    keep: tuple[str, ...] = ()
    """Columns, or JSON keys, whose cells go into `Author.columns`: `--keep`."""


DEFAULTS = ReadOptions()
