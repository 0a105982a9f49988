"""Building the dataset of a training corpus, in memory that grows no faster than the corpus."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from synprofile.errors import Failure, SynprofileError, TooLittleText, log
from synprofile.features.counts import CountCollector, CountMatrix
from synprofile.features.keys import Counts
from synprofile.features.passage import Passage
from synprofile.features.sampling import Text
from synprofile.learning.dataset import Dataset, Example
from synprofile.learning.recipe import Recipe
from synprofile.parallel.batches import Resources, attempt
from synprofile.profiling import persons
from synprofile.profiling.posts import Posts
from synprofile.profiling.reading import Reader, Sample, parser_for

VOCABULARY_SAMPLE = 1500
"""This many examples of each kind show which n-grams are common enough to keep."""
SPELLING_SAMPLE = 500
"""This many texts of each language are kept, to spell out the most telling features."""
_BYTES_A_CHARACTER, _BYTES_A_PAIR = 30, 14
"""What training takes for each character of text, and with a kernel matrix for each pair of examples."""


class Item(NamedTuple):
    """An author or a document, on its way to a worker."""

    id: str
    source: str
    content: Any
    characters: int
    kind: Hashable
    """Items of one kind, such as a corpus, are sampled together."""
    detailed: bool = False
    """Whether it also gives excerpts."""


class _Extracted(NamedTuple):
    example: Example
    samples: list[Sample]
    parser: str
    text: Text | None
    halves: list[Counts]


@dataclass(frozen=True)
class Extraction:
    dataset: Dataset
    parser_names: dict[str, str]
    texts: dict[str, list[Text]]
    """A sample of each language's."""
    halves: CountMatrix | None
    """If people are to be told apart: two rows for each example."""


def extract(
    items: Sequence[Item],
    read: Callable[[Any], tuple[Example, Posts]],
    reader: Reader,
    resources: Resources,
    unit: str,
    halves: bool = False,
    prepare: Callable[[Iterable[Item]], Iterable[Item]] = iter,
) -> Extraction:
    """The features of all items. `read` turns an item's content into an example and its posts."""
    check_memory(items, reader.recipe, unit)
    items, sampled = _sample_first(items)
    work = partial(_extract_batch, read, reader, halves)
    collectors = {name: family.collector() for name, family in reader.families.items()}
    halves_collector = CountCollector(min_count=2)
    examples: list[Example] = []
    texts: dict[str, list[Text]] = defaultdict(list)
    rows, failures, names = [], [], {}
    results = resources.batched(
        work, prepare(items), lambda item: item.characters, "features", len(items), unit
    )
    for done, result in enumerate(results, 1):
        if isinstance(result, Failure):
            if not issubclass(result.kind, TooLittleText):
                raise SynprofileError(str(result))
            failures.append(result)
        else:
            lang = result.example.lang
            for sample in result.samples:
                rows.append((len(examples), sample.length, sample.posts, sample.tokens))
                for name, collector in collectors.items():
                    collector.add(sample.features[name])
            for half in result.halves:
                halves_collector.add(half)
            if result.text and len(texts[lang]) < SPELLING_SAMPLE:
                texts[lang].append(result.text)
            examples.append(result.example)
            names[lang] = result.parser
        if done == sampled < len(items) and examples:
            for collector in collectors.values():
                collector.settle(_groups(examples, [row[0] for row in rows]))
    if not examples:
        raise SynprofileError(f"no {unit} can be trained on; {failures[0]}")
    if failures:
        others = f" (and {len(failures) - 1:,} more with too little text)" if failures[1:] else ""
        log.warning("left out of training: %s%s", failures[0], others)
    owners, lengths, posts, tokens = map(np.array, zip(*rows, strict=True))
    features = {name: collector.finish() for name, collector in collectors.items()}
    dataset = Dataset(examples, features, owners, lengths, posts, tokens)
    return Extraction(dataset, names, texts, halves_collector.finish() if halves else None)


def check_memory(items: Sequence[Item], recipe: Recipe, unit: str) -> None:
    """Refuse now, and not after long work, a corpus that can't fit."""
    import psutil

    quadratic = recipe.svm.needs_kernel or recipe.recognise
    # A long text repeats its n-grams, and takes little more than one of 20,000 characters.
    needed = _BYTES_A_CHARACTER * sum(min(item.characters, 20_000) for item in items)
    if quadratic:
        needed = 4 * needed + _BYTES_A_PAIR * len(items) ** 2
    if needed > (free := psutil.virtual_memory().available):
        advice = "this recipe compares every pair, so use the default one, or " if quadratic else ""
        raise SynprofileError(
            f"training on {len(items):,} {unit}s needs about {needed / 1e9:.0f} GB, and {free / 1e9:.0f} GB "
            f"are free; {advice}train on a sample"
        )


def _sample_first(items: Sequence[Item]) -> tuple[list[Item], int]:
    """The items shuffled by their ids, beginning with a sample of each kind, and the size of that sample."""
    sizes, seen, ranked = Counter(item.kind for item in items), Counter[Hashable](), []
    for item in sorted(items, key=lambda item: (zlib.crc32(item.id.encode(errors="ignore")), item.id)):
        # In a large corpus only some folds are held out, so more of its texts must give excerpts.
        detailed = item.detailed or seen[item.kind] < min(max(500, sizes[item.kind] // 8), 2500)
        ranked.append((seen[item.kind] >= VOCABULARY_SAMPLE, item._replace(detailed=detailed)))
        seen[item.kind] += 1
    ranked.sort(key=lambda pair: pair[0])
    return [item for _, item in ranked], sum(not late for late, _ in ranked)


def _groups(examples: list[Example], owners: list[int]) -> list[np.ndarray]:
    """Masks of the rows of the whole texts, by language and corpus."""
    whole = np.diff(owners, prepend=-1) > 0
    names = np.array([f"{example.lang} {example.corpus}" for example in examples])
    return [whole & (names[owners] == name) for name in np.unique(names)]


def _extract_batch(
    read: Callable[[Any], tuple[Example, Posts]], reader: Reader, halves: bool, items: list[Item]
) -> list[_Extracted | Failure]:
    found: list[Any] = [attempt(lambda item: read(item.content), item) for item in items]
    by_language = defaultdict(list)
    for place, entry in enumerate(found):
        if not isinstance(entry, Failure):
            by_language[entry[1].lang].append(place)
    for lang, places in by_language.items():
        parts = {
            place: [
                found[place][1],
                *found[place][1].excerpts(reader.recipe.excerpts * items[place].detailed),
            ]
            for place in places
        }
        raw = reader.recipe.needs_trees and any(own[0].trees is None for own in parts.values())
        own_reader = replace(reader, parser=parser_for(str(reader.parser), lang) if raw else None)
        texts = own_reader.texts([posts for own in parts.values() for posts in own])
        samples, end = own_reader.samples(texts), 0
        for place, own in parts.items():
            start, end = end, end + len(own)
            found[place] = _Extracted(
                found[place][0],
                samples[start:end],
                own_reader.parser_name(own[0]),
                texts[start] if items[place].detailed else None,
                [persons.FAMILY.count(Passage(half, lang)) for half in own[0].halves()] if halves else [],
            )
    return found
