"""The sentences that a comparison is made on: parsed, in one language, and each placed in its cell."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from synprofile.analysis.counting import in_chunks
from synprofile.analysis.grouping import MIN_UNITS, Grouping, Unit
from synprofile.analysis.keyness import Floats
from synprofile.analysis.variables import Value, Variable
from synprofile.analysis.writings import Parsing
from synprofile.corpus.author import Author
from synprofile.corpus.tables import listed
from synprofile.errors import Failure, SynprofileError, TooLittleText, UnsupportedLanguage, log
from synprofile.features.passage import Passage
from synprofile.features.subtrees import Index

_Parsed = tuple[Author, list[Value], Passage]


@dataclass(frozen=True)
class Sample:
    """`authors`, `cells` and `words` have an entry for each sentence of the chunks."""

    grouping: Grouping
    chunks: list[Passage]
    authors: list[str]
    cells: Index
    words: Floats
    failures: list[Failure]

    @classmethod
    def of(cls, variable: Variable, parsing: Parsing, unit: Unit) -> "Sample":
        Grouping.of(variable.name, variable.authors, variable.values, unit)  # Refuses before the long work.
        parsed, failures = _parsed(variable, parsing)
        authors, values, passages = zip(*_in_one_language(parsed), strict=True)
        grouping = Grouping.of(variable.name, authors, values, unit)
        if grouping.small:
            log.warning(
                "left out the groups of under %d %ss: %s", MIN_UNITS, unit, listed(grouping.small, 10)
            )
        by_author = np.split(grouping.cells, np.cumsum(list(map(len, values)))[:-1])
        corpus, cells, ids = [], [], []
        for author, passage, own in zip(authors, passages, by_author, strict=True):
            trees = passage.trees if own.min() >= 0 else passage.trees.select(np.flatnonzero(own >= 0))
            corpus.append(trees)
            cells.append(np.repeat(own[own >= 0], np.diff(trees.texts)))
            ids += [author.id] * len(cells[-1])
        words = np.concatenate([np.diff(trees.sentences) for trees in corpus]).astype(float)
        return cls(
            grouping, in_chunks(corpus), ids, np.concatenate(cells), words, variable.failures + failures
        )


def _parsed(variable: Variable, parsing: Parsing) -> tuple[list[_Parsed], list[Failure]]:
    """The authors who can be compared, and the bad files. A post without words loses its value."""
    known = [pair for pair in zip(variable.authors, variable.values, strict=True) if set(pair[1]) - {None}]
    if unknown := len(variable.authors) - len(known):
        log.warning("left out %s authors without posts of a known %s", f"{unknown:,}", variable.name)
    results = parsing.each(_passage, [author for author, _ in known], len(known))
    parsed, failures, unusable = list[_Parsed](), list[Failure](), list[Failure]()
    for (author, values), result in zip(known, results, strict=True):
        if isinstance(result, Failure):
            (unusable if issubclass(result.kind, TooLittleText | UnsupportedLanguage) else failures).append(
                result
            )
        else:
            sizes = np.diff(result.trees.texts).tolist()
            parsed.append(
                (author, [v if size else None for v, size in zip(values, sizes, strict=True)], result)
            )
    if len(parsed) <= len(failures):
        raise SynprofileError(str((failures + unusable)[0]))
    if unusable:
        log.warning("left out %d authors whose posts can't be parsed, such as %s", len(unusable), unusable[0])
    return parsed, failures


def _passage(_: Author, passage: Passage) -> Passage:
    return passage


def _in_one_language(parsed: list[_Parsed]) -> list[_Parsed]:
    """Grammars differ far more than groups do, so languages are mixed only where each group has its own."""
    languages = Counter(passage.lang for _, _, passage in parsed if passage.lang)
    pairs = {(value, p.lang) for _, values, p in parsed if p.lang for value in set(values) - {None}}
    if len(languages) < 2:
        return parsed
    if len(pairs) == len({value for value, _ in pairs if isinstance(value, str)}):
        log.warning("the groups write in different languages: %s", ", ".join(sorted(languages)))
        return parsed
    [(usual, count)] = languages.most_common(1)
    others = f"{languages.total() - count:,}"
    log.warning("comparing the authors who write in %s, and leaving out %s in other languages", usual, others)
    return [entry for entry in parsed if entry[2].lang in (usual, "")]
