"""The languages of a collection, and whether a document is in another."""

from collections import Counter
from collections.abc import Sequence

from synprofile.text.language import identify, keep_language

_SAMPLE, _LEAST_SHARE = 400, 0.03
"""Of this many documents, this share must be in a language for the model to have learnt it."""
_PIECES, _PIECE = 5, 400
"""A document's language is told from this many pieces of this many characters."""


def languages_of(texts: Sequence[str]) -> tuple[str, ...]:
    """The commonest first. Old spelling that is often taken for a neighbouring language thus counts too."""
    sample = texts[:: -(-len(texts) // _SAMPLE)]
    counts = Counter(identify(_pieces(text)) for text in sample)
    return tuple(lang for lang, count in counts.most_common() if lang and count >= _LEAST_SHARE * len(sample))


def foreign_language(text: str, languages: Sequence[str]) -> str | None:
    """The text's language, if most of it clearly is in none of these."""
    pieces = _pieces(text)
    if not languages or any(2 * len(keep_language(pieces, lang)) > len(pieces) for lang in languages):
        return None
    return None if (found := identify(pieces)) in languages else found


def _pieces(text: str) -> list[str]:
    text = " ".join(text.split())
    count = max(1, min(_PIECES, len(text) // _PIECE))
    return [text[len(text) * place // count :][:_PIECE] for place in range(count)]
