"""An account of everything that was read: each record is used, or counted with its reason."""

from collections import Counter
from dataclasses import dataclass, field

from synprofile.corpus.author import Author
from synprofile.corpus.posts import REPOST
from synprofile.corpus.tables import listed

BY_FILE = "file"


@dataclass
class Tally:
    authors: int = 0
    posts: int = 0
    cut: int = 0
    renamed: int = 0
    told_apart_by: dict[str, None] = field(default_factory=dict)
    """Such as "column user_id", in order of first use."""
    left_out: Counter[str] = field(default_factory=Counter)
    """What is in the authors' own counts."""
    strays: Counter[str] = field(default_factory=Counter)
    """The records and files that were left out and are no author's."""

    def count(self, author: Author) -> None:
        self.authors += 1
        self.posts += len(author.posts)
        self.cut += author.cut
        self.left_out.update({REPOST: author.reposts, **author.left_out})

    def summary(self) -> str:
        parts = [f"read authors: {self.authors:,}, posts: {self.posts:,}"]
        if self.told_apart_by:
            parts.append(f"authors told apart by {listed(self.told_apart_by, 4, 500)}")
        if self.renamed:
            parts.append(f"accounts with several names, shown by the latest: {self.renamed:,}")
        if self.cut:
            parts.append(f"posts that the source has cut short (truncated), used as they are: {self.cut:,}")
        return "; ".join([*parts, f"left out {counts(self.left_out + self.strays) or 'nothing'}"])


def counts(kinds: Counter[str]) -> str:
    return ", ".join(f"{kind}: {count:,}" for kind, count in kinds.items() if count)
