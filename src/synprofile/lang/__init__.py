"""The rules of each language, in a file of its own."""

from synprofile.lang.en import ENGLISH
from synprofile.lang.es import SPANISH
from synprofile.lang.it import ITALIAN
from synprofile.lang.nl import DUTCH
from synprofile.lang.rules import Language

LANGUAGES = {"en": ENGLISH, "es": SPANISH, "it": ITALIAN, "nl": DUTCH}


def rules_of(lang: str) -> Language:
    """A language without a file here has no rules of its own."""
    return LANGUAGES.get(lang, Language())
