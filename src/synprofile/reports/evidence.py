"""An explanation in plain words, as two columns whose printed numbers add up."""

import math
import re
from dataclasses import dataclass

from synprofile.learning.predictor import Estimate, Feature
from synprofile.profiling.explanations import Explanation, Reason
from synprofile.profiling.quoting import Quote
from synprofile.text.normalise import LINK, MENTION

FEATURES = 12
_LINES = 5

_DIRECTIONS = {"year": ("Later", "Earlier"), "age": ("Older", "Younger")}
_MASKS = {LINK: "a link", MENTION: "a mention of someone"}
_THROUGH = {
    "characters": "by its letters",
    "concepts": "as one of a group of related words",
    "syntactic": "by its place in the sentence",
    "agreement": "by the ending that follows “I am”, “it was” or the like",
}
_TYPES = {"characters": "letters", "tags": "parts of speech", "agreement": "word ending"}
_PARTS = {
    "ADJ": "adjective",
    "ADP": "preposition",
    "ADV": "adverb",
    "AUX": "auxiliary",
    "CCONJ": "conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "number",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "name",
    "PUNCT": "punctuation",
    "SCONJ": "subordinator",
    "SYM": "symbol",
    "VERB": "verb",
    "X": "other",
}
_PART = re.compile(rf"\b({'|'.join(_PARTS)})\b")


@dataclass(frozen=True)
class Line:
    name: str
    weight: float
    detail: str = ""
    quote: Quote | None = None


@dataclass(frozen=True)
class Side:
    title: str
    sign: int
    lines: list[Line]
    rest: float
    total: float
    passages: list[Quote]
    drawn: Reason | None
    """Its strongest feature with a tree, if that is among the strongest of all."""


@dataclass(frozen=True)
class Account:
    """Its numbers are rounded to `digits`. The start and the rests take up what rounding leaves over."""

    start: float
    sides: list[Side]
    result: float
    digits: int
    odds: float | None
    """For a class, how many times as likely as its rival it is."""

    def signed(self, value: float) -> str:
        return f"{value:+z.{self.digits}f}".replace("-", "−")

    def plain(self, value: float) -> str:
        return self.signed(value).removeprefix("+")


def account(label: str, estimate: Estimate, explanation: Explanation) -> Account:
    lines = [
        Line(
            _MASKS.get(word.text, f"“{word.text}”"),
            word.weight,
            ", ".join(filter(None, [f"{word.count:,} times" * (word.count > 1), _THROUGH.get(word.mostly)])),
            word.quote,
        )
        for word in explanation.words
    ]
    lines = _merged(lines)
    lines += [Line(f"{habit.text}: {habit.type}", habit.weight, "a habit") for habit in explanation.habits]
    lines.sort(key=lambda line: -abs(line.weight))
    largest = abs(lines[0].weight) if lines else 0
    digits = min(max(1 - math.floor(math.log10(largest or 1)), 1 if explanation.rival is None else 2), 6)
    titles = _DIRECTIONS.get(label, ("Higher", "Lower"))
    if explanation.rival is not None:
        titles = f"For {estimate.best}", f"For {explanation.rival}"
    sides, drawn = [], list[list[str]]()
    for title, sign, total in zip(titles, (1, -1), explanation.sides, strict=True):
        rounded = [Line(one.name, round(one.weight, digits), one.detail, one.quote) for one in lines]
        own, total = [line for line in rounded if sign * line.weight > 0][:_LINES], round(total, digits)
        trees = (r for r in explanation.reasons[:FEATURES] if r.sentence and sign * r.feature.weight > 0)
        tree = next((r for r in trees if r.sentence and r.sentence.words not in drawn), None)
        drawn += [tree.sentence.words] if tree and tree.sentence else []
        passages = [quote for quote in explanation.passages if sign * quote.weight > 0]
        sides.append(Side(title, sign, own, total - sum(line.weight for line in own), total, passages, tree))
    result = explanation.start + sum(explanation.totals.values())
    odds = None if explanation.rival is None else math.exp(min(result, 30))
    result = round(result, digits)
    return Account(result - sum(side.total for side in sides), sides, result, digits, odds)


def _merged(lines: list[Line]) -> list[Line]:
    """Words of one side that would quote the same sentence share a line."""
    merged: dict[tuple[str, bool], Line] = {}
    for line in lines:
        key = line.quote.text if line.quote else line.name, line.weight > 0
        if (first := merged.get(key)) and first.quote and line.quote:
            pairs = zip(first.quote.pieces, line.quote.pieces, strict=True)
            quote = Quote([(text, a + b) for (text, a), (_, b) in pairs], first.quote.weight)
            detail = first.detail if first.detail == line.detail else ""
            line = Line(f"{first.name} and {line.name}", first.weight + line.weight, detail, quote)
        merged[key] = line
    return list(merged.values())


def feature_name(feature: Feature) -> tuple[str, str]:
    """A feature as readers see it, and what sort of thing it is."""
    text, kind = feature.text, feature.type
    if kind in ("high", "low"):
        return f"{text}: {kind}", "habit"
    if kind == "characters":
        return text.replace(" ", "␣"), _TYPES[kind]
    if kind.endswith("concept"):
        return text.replace("≈", "words like "), "meaning"
    if kind == "words":
        return text, "words" if " " in text else "word"
    if kind == "tags" or "pos" in kind:
        text = _PART.sub(lambda found: _PARTS[found[0]].upper(), text)
    return text, _TYPES.get(kind, "grammar")
