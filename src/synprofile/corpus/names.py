"""When two ids, file names or keywords are the same."""

import unicodedata

MISSING = frozenset(["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "null", "NULL", "\\N"])
"""How R, pandas, databases and spreadsheets write an empty cell."""


def fold(name: str) -> str:
    """The name without what file systems and typists vary: letter case, Unicode form and outer spaces."""
    return unicodedata.normalize("NFKC", name).casefold().strip()
