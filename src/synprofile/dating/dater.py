"""The Dater: training on a dated collection, and dating documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self, get_args

from synprofile.corpus.documents import Document, read_dated, read_documents
from synprofile.corpus.python import File
from synprofile.dating.model import DateModel, DateTarget, Dating, Reader, labels_of
from synprofile.errors import Failure, SynprofileError, log
from synprofile.learning.examples import Example
from synprofile.learning.recipe import Recipe, load_recipe
from synprofile.parallel.batches import Resources, spread_sample
from synprofile.parallel.workers import limited_threads
from synprofile.parsing import parser_source, prepare
from synprofile.profiling.rows import dating_row, frame
from synprofile.storage import files as storage

if TYPE_CHECKING:
    import pandas as pd

MAX_DOCUMENTS = 30_000
"""In one training run: kernels grow with the square of this."""
_WITH_EXCERPTS = 3000


class Dater:
    """Estimates when a document was written.

    `target` is "period", "slice" (five years) or "year"; by default periods, if the labels have them.
    `tune` is the number of trials of a Bayesian search over C and the frequency limits.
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
        if target not in (None, *get_args(DateTarget)):
            raise SynprofileError(f"the target is period, slice or year, not {target!r}")
        self.config, self.target, self.tune = config, target, tune
        self.parser = parser_source(parser) or "bundled"
        self.resources = Resources(jobs, scheduler, cache)
        self._model: DateModel | None = None

    @classmethod
    def load(
        cls, path: File, *, jobs: int | None = None, scheduler: str | None = None, cache: bool | None = None
    ) -> Self:
        model = storage.load(Path(path), "date", DateModel)
        dater = cls(model.reader.recipe, target=model.target, jobs=jobs, scheduler=scheduler, cache=cache)
        dater._model = model
        return dater

    @property
    def model(self) -> DateModel:
        if self._model is None:
            raise SynprofileError("this Dater isn't trained; call fit or Dater.load")
        return self._model

    def save(self, path: File) -> None:
        storage.save(self.model, "date", Path(path))

    def fit(
        self, documents: File | Iterable[Document], labels: File | None = None, lang: str | None = None
    ) -> Self:
        """Train on a folder with a label table, a folder a period, or labelled `Document`s."""
        reader, target, examples = self.examples(documents, labels, lang)
        with limited_threads(self.resources.jobs):
            if self.tune:
                from synprofile.learning.tuning import tune

                reader = Reader(tune(reader.recipe, examples, target, self.tune), reader.lang, reader.parser)
            self._model = DateModel.train(reader, target, examples)
        return self

    def examples(
        self, documents: File | Iterable[Document], labels: File | None = None, lang: str | None = None
    ) -> tuple[Reader, DateTarget, list[Example]]:
        recipe, dated = load_recipe(self.config, "date"), dated_documents(documents, labels)
        source = labels or (documents if isinstance(documents, str | PathLike) else "the collection")
        target = self.target or ("period" if any(document.period for document in dated) else "year")
        dated = with_target(dated, target, source)
        if len(values := {labels_of(document, target)[target] for document in dated}) < 2:
            only = values.pop()
            name = only if isinstance(only, str) else round(only)
            raise SynprofileError(
                f"{source}: every document has the {target} {name}; dating needs at least two"
            )
        if len(dated) > MAX_DOCUMENTS:
            raise SynprofileError(
                f"{source}: {len(dated):,} documents are over the limit of {MAX_DOCUMENTS:,}"
            )
        reader = Reader(recipe, _language(dated, lang) if recipe.needs_trees else "", self.parser)
        if recipe.needs_trees:
            prepare(reader.parser, reader.lang)
        marks = spread_sample([None] * len(dated), _WITH_EXCERPTS)
        detailed = {document.id for document, mark in zip(dated, marks, strict=True) if mark}
        work = partial(_example, reader, target, detailed, self.resources.caches(True))
        examples = []
        for result in self.resources.each(work, dated, "features", len(dated), "document"):
            if isinstance(result, Failure):
                raise SynprofileError(str(result))
            examples.append(result)
        return reader, target, examples

    def predict(self, documents: File | Iterable[str] | Mapping[str, str]) -> "pd.DataFrame":
        """A row for each document of a folder, a file, a list of texts, or texts by name."""
        return frame(self.datings(documents, explain=True), dating_row)

    def datings(
        self, documents: File | Iterable[str] | Mapping[str, str], explain: bool = False
    ) -> Iterator[Dating | Failure]:
        """One result for each document, in order. Each is dated on its own."""
        if isinstance(documents, str | PathLike):
            items: Iterable[Document | Failure] = read_documents(Path(documents))
        else:
            named = documents.items() if isinstance(documents, Mapping) else enumerate(documents)
            items = [Document(str(name), text) for name, text in named]
        work = partial(self.model.date, explained=explain, cache=self.resources.caches(False))
        return self.resources.each(work, items, "dating", unit="document")


def dated_documents(documents: File | Iterable[Document], labels: File | None) -> list[Document]:
    if isinstance(documents, str | PathLike):
        documents = read_dated(Path(documents), None if labels is None else Path(labels))
    return sorted(documents, key=lambda document: document.id)


def with_target(documents: Sequence[Document], target: DateTarget, source: object) -> list[Document]:
    kept = [document for document in documents if target in labels_of(document, target)]
    if not kept:
        needed = "period" if target == "period" else "year"
        raise SynprofileError(f"{source}: no document has a {needed}, which the target {target!r} needs")
    if len(kept) < len(documents):
        log.warning("left out %d documents without a known %s", len(documents) - len(kept), target)
    return kept


def _example(
    reader: Reader, target: DateTarget, detailed: set[str], cache: bool, document: Document
) -> Example:
    return reader.example(document, labels_of(document, target), document.id in detailed, cache)


def _language(documents: Sequence[Document], lang: str | None) -> str:
    from synprofile.text.language import identify

    if not (lang := lang or identify([document.text[:500] for document in documents])):
        raise SynprofileError("the documents' language can't be told; name it with --lang")
    return lang
