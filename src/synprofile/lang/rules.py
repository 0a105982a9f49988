"""What synprofile can know about a language. Tokens are split as UD treebanks split them."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Language:
    """One language's rules. Everything is in lower case."""

    abbreviations: frozenset[str] = frozenset()
    """Words whose full stop is part of them and ends no sentence."""
    contractions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Tokens that stand for several words."""
    clitics: tuple[str, ...] = ()
    """Patterns for a whole token, whose groups are its words."""
    whole: str = "(?!)"
    """A pattern for the tokens that only look as if they had clitics."""
    apostrophe_forms: str = "(?!)"
    """A pattern for words that begin or end with an apostrophe."""
    elides: bool = False
    """Whether an apostrophe inside a token ends a word, as in `l'anno`."""
    splits_hyphens: bool = False
    """Whether `well-known` is three words."""
    prefixes: frozenset[str] = frozenset()
    """First parts that keep their hyphen even so."""
    stress_marks: bool = False
    """Whether clitics add an accent that their host doesn't have alone, as in `dándole`."""
    i_am: frozenset[str] = frozenset()
    """Verbs in the first person singular whose predicate agrees with the writer's gender."""
    neighbours: tuple[str, ...] = ()
    """Languages that corpora file under this one, as PAN15 does with Catalan."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def splits(text: str) -> dict[str, tuple[str, ...]]:
    """Entries are `gon+na`, or `del=de+el` where the words don't spell the token."""
    entries = (entry.rpartition("=") for entry in text.split())
    return {token or words.replace("+", ""): tuple(words.split("+")) for token, _, words in entries}


def any_of(text: str) -> str:
    return "|".join(text.split())
