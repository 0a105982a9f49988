"""When two ids, file names or keywords are the same."""

import unicodedata


def fold(name: str) -> str:
    """The name without what file systems and typists vary: letter case, Unicode form and outer spaces."""
    return unicodedata.normalize("NFKC", name).casefold().strip()
