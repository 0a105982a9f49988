"""The notation of n-grams, read as a pattern.

    pattern    = [type ":"] node
    node       = label ["[" node {"," node} "]"]
    label      = condition {"&" condition}
    condition  = "*" | [name ("=" | "!=")] value {"|" value}

Every name that `ngrams` prints must mean just itself. A word can be `*` or hold `&`, `|` and `=`, so where
the type says that a label is a word, a lemma or features, it is taken literally unless it names an
attribute, as `pos=NOUN` and `eat&pos=VERB` do.
"""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from synprofile.analysis.ngram_types import SEQUENCES
from synprofile.errors import SynprofileError
from synprofile.features.passage import MORPHOLOGY
from synprofile.parsing.trees import RELATIONS, TAGS

ATTRIBUTES = ("word", "lemma", "pos", "rel", "deprel", "feats")
MAX_NODES = 20

_ANY = "|".join(ATTRIBUTES)
_TYPE = re.compile(rf"(?:({_ANY})(?:/({_ANY}))?|({'|'.join(SEQUENCES)})):")
_LABEL = re.compile(r"(?:\\.|[^\[\],\\])*", re.DOTALL)
_NAMED = re.compile(rf"(?:^|&)\s*(?:{_ANY})\s*!?=.")
_CONDITION = re.compile(r"(?:\\.|[^&\\])*", re.DOTALL)
_VALUE = re.compile(r"(?:\\.|[^|\\])*", re.DOTALL)
_NAME = re.compile(r"\s*([A-Za-z][\w\\\[\]]*)\s*(!?)=")
_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class PatternError(SynprofileError):
    """A pattern that can't be read. `place` is the index of the character at fault."""

    def __init__(self, pattern: str, place: int, cause: str) -> None:
        super().__init__(pattern, place, cause)
        self.pattern, self.place, self.cause = pattern, place, cause

    def __str__(self) -> str:
        marked = f"{self.pattern[: self.place]}▶{self.pattern[self.place :]}"
        return f"bad pattern at character {self.place + 1} of {marked}: {self.cause}"


@dataclass(frozen=True)
class Condition:
    name: str
    """An attribute, or one morphological feature such as `Tense`."""
    values: frozenset[str] | None
    """None for any value."""
    negated: bool = False


@dataclass(frozen=True)
class Node:
    conditions: tuple[Condition, ...]
    dependents: tuple["Node", ...] = ()


@dataclass(frozen=True)
class Pattern:
    top: Node
    adjacent: bool = False
    """Whether the top's "dependents" are the words that follow it."""
    doubtful: tuple[str, ...] = ()
    """The labels that were taken as words, but look like a wildcard, a tag or a relation."""

    def conditions(self) -> list[Condition]:
        nodes = [self.top]
        for node in nodes:
            nodes += node.dependents
        return [condition for node in nodes for condition in node.conditions]

    @property
    def needs_parser(self) -> bool:
        return not self.adjacent or self.top.conditions[0].name != "word"

    @property
    def needs_morphology(self) -> bool:
        return any(c.name in MORPHOLOGY or c.name not in ATTRIBUTES for c in self.conditions())


def read_pattern(text: str) -> Pattern:
    return _Reader(text).pattern()


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.place, self.nodes = text, 0, 0
        self.doubtful: list[str] = []

    def pattern(self) -> Pattern:
        top = rest = None
        if found := _TYPE.match(self.text):
            self.place, top, rest = found.end(), found[1], found[2] or found[1]
            if found[3]:
                return self._sequence(SEQUENCES[found[3]])
        elif (found := re.match(r"([a-z/]+):", self.text)) and found[1] not in RELATIONS:
            known = [*ATTRIBUTES, *SEQUENCES]
            raise self._error(
                0, f"no type {found[1]!r}; it is one of {', '.join(known)}, or two as in pos/word"
            )
        node = self._node(top, rest)
        if self.place < len(self.text):
            mark = self.text[self.place]
            causes = {"]": "this ] has no [", ",": "a pattern has one top node; write a comma as \\,"}
            raise self._error(self.place, causes.get(mark, "the pattern should end here"))
        return Pattern(node, doubtful=tuple(self.doubtful))

    def _sequence(self, attribute: str) -> Pattern:
        words = list(re.compile(r"\S+").finditer(self.text, self.place))
        if not words:
            raise self._error(len(self.text), "a word is missing here")
        first, *others = ((self._checked(attribute, word[0], word.start()),) for word in words)
        nodes = [Node((Condition(attribute, frozenset(values)),)) for values in (first, *others)]
        return Pattern(Node(nodes[0].conditions, tuple(nodes[1:])), adjacent=True)

    def _node(self, attribute: str | None, below: str | None) -> Node:
        self.nodes += 1
        if self.nodes > MAX_NODES:
            raise self._error(self.place, f"a pattern has at most {MAX_NODES} nodes")
        start, self.place = self.place, self._end(_LABEL, self.place, len(self.text))
        if self._next() == "\\":
            raise self._error(self.place, "nothing follows this backslash; write a backslash as \\\\")
        conditions = self._label(attribute, start, self.place)
        if self._next() != "[":
            return Node(conditions)
        opening, dependents = self.place, []
        while self._next() == "," or self.place == opening:
            self.place += 1
            dependents.append(self._node(below, below))
        if not self._next():
            raise self._error(opening, "this [ is never closed")
        if self._next() != "]":
            raise self._error(self.place, "a comma or ] is missing here")
        self.place = self._end(re.compile(r"\]\s*"), self.place, len(self.text))
        return Node(conditions, tuple(dependents))

    def _label(self, attribute: str | None, start: int, end: int) -> tuple[Condition, ...]:
        label = self.text[start:end]
        if not label.strip():
            raise self._error(start, "a node is missing here; pos=* stands for any word")
        if attribute in ("word", "lemma", "feats") and not _NAMED.search(label):
            if attribute != "feats" or not re.search(r"[&*!]", label):
                if attribute != "feats" and label.strip() in ("*", *TAGS, *RELATIONS):
                    self.doubtful.append(label.strip())
                return (Condition(attribute, frozenset([_ESCAPE.sub(r"\1", label.strip())])),)
            attribute = None
        first, *others = self._parts(_CONDITION, start, end)
        conditions = [self._condition(attribute, *first), *(self._condition(None, *span) for span in others)]
        return tuple(filter(None, conditions))

    def _condition(self, name: str | None, start: int, end: int) -> Condition | None:
        negated = False
        if self.text[start:end].strip() == "*":
            return None
        if found := _NAME.match(self.text, start, end):
            name, negated = _ESCAPE.sub(r"\1", found[1]), bool(found[2])
            if name not in ATTRIBUTES and not _FEATURE.fullmatch(name):
                known = f"{', '.join(ATTRIBUTES)}, or a feature with its capital, such as Tense"
                raise self._error(found.start(1), f"no attribute {name!r}; it is one of {known}")
            start = found.end()
        if self.text[start:end].strip() == "*":
            return Condition(name or "", None, negated)
        values = []
        for first, last in [(start, end)] if name == "feats" else self._parts(_VALUE, start, end):
            written = self.text[first:last]
            value, first = _ESCAPE.sub(r"\1", written.strip()), last - len(written.lstrip())
            if not value:
                raise self._error(first, "a value is missing here")
            name = name or self._attribute_of(value, first)
            name = "deprel" if name == "rel" and ":" in value else name
            values.append(self._checked(name, value, first))
        return Condition(name or "", frozenset(values), negated)

    def _attribute_of(self, value: str, place: int) -> str:
        """Without a type, a bare label is a tag or a relation. No name is both."""
        if value in TAGS:
            return "pos"
        if value.partition(":")[0] in RELATIONS:
            return "rel"
        hint = _hint(value, (*TAGS, *RELATIONS))
        raise self._error(place, f"{value!r} is no tag or relation{hint}; for a word, write word={value}")

    def _checked(self, name: str, value: str, place: int) -> str:
        if name == "pos" and value not in TAGS:
            raise self._error(
                place, f"{value!r} is not a tag{_hint(value, TAGS)}; the tags are {' '.join(TAGS)}"
            )
        if name in ("rel", "deprel") and value.partition(":")[0] not in RELATIONS:
            raise self._error(
                place, f"{value!r} is not a Universal Dependencies relation{_hint(value, RELATIONS)}"
            )
        if name not in ATTRIBUTES and not value.isalnum():
            raise self._error(place, f"{value!r} is no value of {name}; join two features with &")
        return value

    def _parts(self, part: re.Pattern[str], start: int, end: int) -> list[tuple[int, int]]:
        """The spans between the separators at which `part` stops."""
        spans = []
        while start <= end:
            spans.append((start, self._end(part, start, end)))
            start = spans[-1][1] + 1
        return spans

    def _end(self, part: re.Pattern[str], start: int, end: int) -> int:
        found = part.match(self.text, start, end)
        return found.end() if found else start

    def _next(self) -> str:
        return self.text[self.place : self.place + 1]

    def _error(self, place: int, cause: str) -> PatternError:
        return PatternError(self.text, place, cause)


def _hint(value: str, known: tuple[str, ...]) -> str:
    names = {name.lower(): name for name in known}
    close = get_close_matches(value.lower(), names, 1, 0.7)
    return f" (is it {names[close[0]]}?)" if close else ""
