"""The Dater: training on a dated collection, and dating documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

import numpy as np

from synprofile.corpus.documents import Document, Documents, documents_of, read_dated
from synprofile.corpus.files import File, path_of
from synprofile.corpus.frames import is_frame
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.dating.baseline import BASELINE, BASELINE_FAMILY
from synprofile.dating.languages import languages_of
from synprofile.dating.large import lightened
from synprofile.dating.model import DateModel, DateTarget, Dating, labels_of, posts_of
from synprofile.dating.rows import dating_row
from synprofile.dating.slices import document_numbers, learnt_slices, slice_length, slices_of
from synprofile.errors import Failure, ModelError, SynprofileError, log
from synprofile.learning.dataset import Example
from synprofile.learning.predictor import Estimate, Predictor
from synprofile.learning.recipe import Recipe, load_recipe
from synprofile.parsing import parser_source
from synprofile.profiling.estimator import TextEstimator
from synprofile.profiling.extraction import Item, extract
from synprofile.profiling.posts import Posts
from synprofile.profiling.reading import Reader, parser_for
from synprofile.profiling.rows import frame
from synprofile.resources import bundled

if TYPE_CHECKING:
    from synprofile.dating.training import Collection


class Dater(TextEstimator):
    """Estimates when a document was written.

    Parameters
    ----------
    config : "default", "paper" or a TOML file
        The recipe.
    target : "period", "slice" (five years) or "year", optional
        By default periods, if the labels have them.
    tune : int
        The number of trials of a Bayesian search over C and the frequency limits.
    parser, jobs, scheduler, cache
        As for `Profiler`.
    """

    def __init__(
        self,
        config: str | Path | Recipe = "default",
        *,
        target: DateTarget | None = None,
        tune: int = 0,
        parser: File | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        cache: bool | None = None,
    ) -> None:
        self.config, self.target, self.tune, self.parser = config, target, tune, parser
        self.jobs, self.scheduler, self.cache = jobs, scheduler, cache
        self._model: DateModel | None = None

    @classmethod
    def load(cls, path: File, **settings: Any) -> Self:
        """A saved model. The settings are `jobs`, `scheduler` and `cache`."""
        model = DateModel.load(path_of(path))
        dater = cls(model.recipe, target=model.target, **settings)
        dater._model = model
        return dater

    @property
    def model(self) -> DateModel:
        if self._model is None:
            raise ModelError("this Dater isn't trained; call fit or Dater.load")
        return self._model

    def save(self, path: File) -> None:
        self.model.save(path_of(path))

    def fit(
        self,
        documents: Documents,
        labels: Any = None,
        lang: str | None = None,
        options: ReadOptions = DEFAULTS,
    ) -> Self:
        """Train a model.

        Parameters
        ----------
        documents : a folder, a table, a DataFrame, labelled `Document`s, or texts
        labels : a label table as a path or a DataFrame or, for texts, an array of years or periods
        """
        from synprofile.dating.training import train

        collection = self._extract(self._dated(documents, labels, options), lang)
        recipe = self._recipe(collection.target)
        if self.tune:
            from synprofile.dating.tuning import tune

            groups = collection.grouping.groups[document_numbers(collection.slices)]
            recipe = tune(recipe, collection.slices, groups, collection.target, self.tune)
        self._model = replace(
            train(recipe, collection, self.jobs),
            parser=parser_source(self.parser) or "bundled",
            parser_name=collection.parser_name,
            languages=languages_of([document.text for document in collection.documents]),
        )
        return self

    def predict(self, documents: Documents, options: ReadOptions = DEFAULTS) -> Any:
        """A DataFrame with a row for each document or, after `fit(X, y)` on texts, an array of guesses."""
        if getattr(self, "_y", None) and _is_texts(documents):
            return self._array(documents)
        return frame(self._datings(documents, options, explained=True, quoted=False), dating_row)

    def datings(
        self, documents: Documents, explain: bool = False, options: ReadOptions = DEFAULTS
    ) -> Iterator[Dating | Failure]:
        """One result for each document, in order. Each is dated on its own."""
        return self._datings(documents, options, explained=explain)

    def _datings(
        self, documents: Documents, options: ReadOptions, explained: bool, quoted: bool = True
    ) -> Iterator[Dating | Failure]:
        work = partial(self.model.date, explained=explained, cache=bool(self.cache), quoted=quoted)
        items = documents_of(documents, None, options, dated=False)
        return self.resources.batched(work, items, lambda item: len(item.text), "dating", unit="document")

    def __sklearn_is_fitted__(self) -> bool:
        return self._model is not None

    def _dated(self, documents: Any, labels: Any, options: ReadOptions = DEFAULTS) -> list[Document]:
        self._y = {}
        if is_frame(documents) and np.ndim(labels) == 1 and len(labels) == len(documents):
            column = (
                "year" if np.asarray(labels).dtype.kind in "iufM" and self.target != "period" else "period"
            )
            documents, labels = documents.assign(**{column: np.asarray(labels)}), None
        if labels is None or isinstance(labels, str | PathLike) or is_frame(labels):
            if options.author_column != "none":
                return read_dated(documents, labels, options)
            dated = read_dated(documents, labels, replace(options, author_column=None))
            return [replace(document, author=None) for document in dated]
        values = np.asarray(labels)
        years = values.dtype.kind in "iuf" and self.target != "period" and np.nanmin(values) >= 100
        name = "year" if years else "period"
        rows = self._remember(values.astype(float) if years else values, name)
        if not _is_texts(documents) or len(rows) != len(documents):
            raise SynprofileError("with an array of labels, give a list of as many texts")
        if years and self.target == "slice":
            self._y = {"slice": {}}
        return [
            Document(str(place), text, **{name: row[name]})
            for place, (text, row) in enumerate(zip(documents, rows, strict=True))
        ]

    def _recipe(self, target: DateTarget) -> Recipe:
        for_years = self.config == "default" and target == "year"
        return load_recipe(bundled("configs", "date-years.toml") if for_years else self.config, "date")

    def _extract(self, dated: Sequence[Document], lang: str | None) -> "Collection":
        from synprofile.dating.training import Collection
        from synprofile.dating.works import group

        if self.target not in (None, *get_args(DateTarget)):
            raise SynprofileError(f"the target is period, slice or year, not {self.target!r}")
        target = self.target or ("period" if any(document.period for document in dated) else "year")
        recipe, parser = self._recipe(target), parser_source(self.parser) or "bundled"
        dated = with_target(dated, target)
        if len(values := {labels_of(document, target)[target] for document in dated}) < 2:
            only = values.pop()
            name = only if isinstance(only, str) else round(only)
            raise SynprofileError(f"every document has the {target} {name}; dating needs at least two")
        lang = _language(dated, lang) if recipe.needs_trees else ""
        if recipe.needs_parser and not parser_for(parser, lang):
            log.warning("no parser for %r, so the model has no syntax; --parser stanza adds it", lang)
        grouping = group(dated, self.resources)
        log.info("%s", grouping.summary())
        length = slice_length([document.text for document in dated], recipe.slice_words)
        items = items_of(dated, target, lang, length)
        baseline = {} if target == "year" else {BASELINE: BASELINE_FAMILY}
        reader = Reader(lightened(recipe, len(items)), parser, bool(self.cache), baseline)
        found = extract(items, partial(_read, recipe), reader, self.resources, "document")
        return Collection(
            target, dated, found.dataset, length, grouping, found.texts[lang], found.parser_names[lang]
        )

    def _predictors(self) -> Iterable[Predictor]:
        return self.model.model.predictors.values()

    def _rows(self, X: Any) -> list[Mapping[str, Estimate]]:
        return [{} if isinstance(result, Failure) else result.estimates for result in self.datings(X)]


def with_target(documents: Sequence[Document], target: DateTarget) -> list[Document]:
    kept = [document for document in documents if target in labels_of(document, target)]
    if not kept:
        needed = "period" if target == "period" else "year"
        raise SynprofileError(f"no document has a {needed}, which the target {target!r} needs")
    if len(kept) < len(documents):
        log.warning("left out %d documents without a known %s", len(documents) - len(kept), target)
    return kept


def items_of(documents: Sequence[Document], target: DateTarget, lang: str, length: int | None) -> list[Item]:
    """An item for each slice that is learnt from."""
    items, most = [], learnt_slices(len(documents))
    for number, document in enumerate(documents):
        example = Example(document.id, lang, labels_of(document, target), person=str(number))
        texts = slices_of(document.text, length, most)
        for place, text in enumerate(texts):
            detailed = place == len(texts) // 2 and len(documents) <= 3000
            items.append(Item(document.id, document.source, (example, text), len(text), None, detailed))
    return items


def _read(recipe: Recipe, content: tuple[Example, str]) -> tuple[Example, Posts]:
    example, text = content
    return example, posts_of(text, recipe, example.lang)


def _is_texts(documents: Any) -> bool:
    listed = hasattr(documents, "__len__") and not (
        isinstance(documents, str | Mapping) or is_frame(documents)
    )
    return listed and all(isinstance(text, str) for text in documents)


def _language(documents: Sequence[Document], lang: str | None) -> str:
    from synprofile.text.language import identify

    if not (lang := lang or identify([document.text[:500] for document in documents])):
        raise SynprofileError("the documents' language can't be told; name it with --lang")
    return lang
