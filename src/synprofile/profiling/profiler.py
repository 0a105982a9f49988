"""The Profiler: training on corpora, and profiling authors."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from synprofile.corpus.author import Author
from synprofile.corpus.files import File, path_of
from synprofile.corpus.frames import is_frame
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.corpus.python import Source, authors_of
from synprofile.errors import Failure, ModelError, SynprofileError, log
from synprofile.learning.predictor import Estimate, Predictor
from synprofile.learning.recipe import Recipe, load_recipe
from synprofile.parsing import BUNDLED_LANGUAGES, parser_source
from synprofile.profiling.downloads import with_downloads
from synprofile.profiling.estimator import TextEstimator
from synprofile.profiling.model import Profile, ProfileModel, bundled_model
from synprofile.profiling.prediction import Prediction, characters
from synprofile.profiling.reading import NO_PARSER
from synprofile.profiling.rows import frame, profile_row

if TYPE_CHECKING:
    import pandas as pd

    from synprofile.profiling.extraction import Extraction
    from synprofile.profiling.persons import People


class Profiler(TextEstimator):
    """Estimates labels from an author's posts.

    Parameters
    ----------
    config : "default", "paper", "pan15" or a TOML file
        The recipe.
    labels : str or list of str, optional
        The columns to learn, each as `NAME`, `NAME:class` or `NAME:number`. By default, all of the truth
        table's.
    private : bool
        Keep nothing in the model that rests on fewer than ten people.
    join : bool
        Take files whose text shows one writer as one person. A `person` column always counts.
    automated : bool
        Profile text that seems automated too, which the bundled models otherwise don't.
    parser : "bundled", "stanza" or a Stanza folder, optional
        A loaded model uses the one that it was trained with unless told otherwise.
    jobs, scheduler, cache
        The number of processes, a Dask scheduler's address, and whether to keep parses on disk.
    """

    def __init__(
        self,
        config: str | Path | Recipe = "default",
        *,
        labels: str | Sequence[str] | None = None,
        private: bool = False,
        join: bool = True,
        automated: bool = False,
        parser: File | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        cache: bool | None = None,
    ) -> None:
        self.config, self.labels, self.private, self.join = config, labels, private, join
        self.automated, self.parser = automated, parser
        self.jobs, self.scheduler, self.cache = jobs, scheduler, cache
        self.model: ProfileModel | None = None
        self._bundled = False

    @classmethod
    def load(cls, path: File | None = None, **settings: Any) -> Self:
        """A saved model or, without a path, the bundled ones. The settings are the constructor's."""
        profiler = cls(**settings)
        parser_source(profiler.parser)
        if path is None:
            profiler._bundled = True
        else:
            profiler.model = ProfileModel.load(path_of(path))
            profiler.config = profiler.model.recipe
        return profiler

    def save(self, path: File) -> None:
        if self.model is None:
            raise SynprofileError("there is no trained model to save; call fit first")
        self.model.save(path_of(path))

    def fit(
        self,
        X: Any,
        y: Any = None,
        lang: str | None = None,
        options: ReadOptions = DEFAULTS,
        *,
        groups: Sequence[Any] | None = None,
    ) -> Self:
        """Train a model.

        Parameters
        ----------
        X : corpora, a table of posts, labelled `Author`s, or with an array as `y` one item for each author
            An item is a text or a list of texts.
        y : array of shape (authors,), DataFrame, or a truth table's path, optional
            For files and tables of posts it is a truth table, which names the authors in an `id` column.
            For a DataFrame of posts it may also be a column with a label for each post.
        groups : array of shape (authors,), optional
            The person behind each item.
        """
        found, people = self._extract(self._labelled(X, y, options, groups), lang)
        model = ProfileModel.train(self._recipe, found.dataset, people.numbers, found.texts, self.jobs)
        self.model = replace(model, parser=self._parser, parser_names=found.parser_names)
        self.joined_ = people.joined
        self._bundled = False
        return self

    def predict(self, source: Source, lang: str | None = None, options: ReadOptions = DEFAULTS) -> Any:
        """A DataFrame with a row for each author or, after `fit(X, y)` on texts, an array of best guesses.

        An author without a profile has the cause in `error`. If all fail, this raises.
        """
        if getattr(self, "_y", None) and _is_rows(source):
            return self._array(source)
        return frame(self.profiles(source, lang, options), profile_row)

    def profiles(
        self, source: Source, lang: str | None = None, options: ReadOptions = DEFAULTS, explain: bool = False
    ) -> Iterator[Profile | Failure]:
        """One result for each author, in order, as they are ready."""
        work = self._prediction(lang, explain)
        authors, total = authors_of(source, options)
        results = self.resources.batched(
            work, self._downloading(authors, lang), characters, "profiling", total
        )
        return self._noting_parsers(results)

    def model_for(self, lang: str) -> ProfileModel:
        return self._prediction().model_for(lang)

    def __sklearn_is_fitted__(self) -> bool:
        return self._bundled or self.model is not None

    @property
    def _recipe(self) -> Recipe:
        recipe = load_recipe(self.config)
        return recipe.made_private() if self.private or recipe.private else recipe

    @property
    def _parser(self) -> str:
        return parser_source(self.parser) or "bundled"

    def _labelled(
        self, X: Any, y: Any, options: ReadOptions, groups: Sequence[Any] | None = None, ask: bool = True
    ) -> list[Author]:
        from synprofile.corpus.labels.corpora import labelled_authors
        from synprofile.corpus.labels.kinds import wanted_labels

        self._y = {}
        if is_frame(X) and np.ndim(y) == 1:  # A label for each post.
            if len(y) != len(X):
                raise SynprofileError(f"X has {len(X)} posts, and y has another number of rows")
            name = str(getattr(y, "name", None) or "label")
            return labelled_authors(
                X.assign(**{name: np.asarray(y)}), options, wanted_labels(self.labels or name), None, ask
            )
        if isinstance(y, str) and not Path(y).exists():
            raise SynprofileError(
                f"{y}: no such truth table; a language is given as lang=..., and labels as labels=..."
            )
        if y is not None and not isinstance(y, str | PathLike) and _is_rows(X):
            authors, rows = _as_authors(X), self._remember(y, "label")
            persons = [None] * len(rows) if groups is None else list(map(str, groups))
            if not len(authors) == len(rows) == len(persons):
                raise SynprofileError(
                    f"X has {len(authors)} authors, and y or groups has another number of rows"
                )
            X = [
                replace(a, labels=row, person=p or a.person)
                for a, row, p in zip(authors, rows, persons, strict=True)
            ]
            return labelled_authors(X, wanted=wanted_labels(self.labels or list(self._y)), ask=False)
        if y is not None and not (isinstance(y, str | PathLike) or is_frame(y)):
            raise SynprofileError(
                "with files or a table of posts, name the label's column: Profiler(labels=...)"
            )
        return labelled_authors(X, options, wanted_labels(self.labels), y, ask)

    def _extract(self, authors: Sequence[Author], lang: str | None) -> tuple["Extraction", "People"]:
        from synprofile.profiling.training import extract_authors

        return extract_authors(authors, self._recipe, self._parser, self.resources, lang, self.join)

    def _prediction(self, lang: str | None = None, explain: bool = False) -> Prediction:
        if not self.__sklearn_is_fitted__():
            raise ModelError(
                "this Profiler isn't trained; call fit, or Profiler.load() for the bundled models"
            )
        return Prediction(
            self.model, parser_source(self.parser), self.resources, lang, explain, self.automated
        )

    def _downloading(
        self, authors: Iterable[Author | Failure], lang: str | None
    ) -> Iterable[Author | Failure]:
        parser = parser_source(self.parser) or (self.model.parser if self.model else None)
        return with_downloads(
            authors, parser, lang, list(self.model.languages) if self.model else BUNDLED_LANGUAGES
        )

    def _noting_parsers(self, results: Iterable[Any]) -> Iterator[Any]:
        """The results, with a notice for each parser that isn't the one that the model learnt from."""
        seen = set()
        for result in results:
            if isinstance(result, Profile) and (result.lang, result.parser) not in seen:
                seen.add((result.lang, result.parser))
                expected = self.model.parser_names.get(result.lang) if self.model else None
                if self._bundled and not result.parser.startswith("bundled-"):
                    expected = "the bundled parser"
                if expected and result.parser not in (expected, NO_PARSER):
                    log.warning(
                        "the %r model was trained on trees from %s, and these are from %s, "
                        "so its measured quality may not hold",
                        result.lang,
                        expected,
                        result.parser,
                    )
            yield result

    def _predictors(self) -> Iterator[Predictor]:
        self._prediction()
        for model in [self.model] if self.model else map(bundled_model, BUNDLED_LANGUAGES):
            for language in model.languages.values():
                yield from language.predictors.values()

    def _rows(self, X: Any) -> list[Mapping[str, Estimate]]:
        # A row is scored in the model's one language even if it is too short to tell its own.
        lang = next(iter(self.model.languages)) if self.model and len(self.model.languages) == 1 else None
        source = (
            [replace(author, lang=author.lang or lang) for author in _as_authors(X)] if _is_rows(X) else X
        )
        return [{} if isinstance(result, Failure) else result.estimates for result in self.profiles(source)]


def profile(
    source: Source,
    model: File | None = None,
    *,
    lang: str | None = None,
    keep: str | Sequence[str] = (),
    automated: bool = False,
) -> "pd.DataFrame":
    """Profile a file, a folder or a DataFrame of posts, or a list of one author's tweets.

    This gives a row for each author. `keep` names columns of the posts to carry into it.
    """
    options = ReadOptions(keep=(keep,) if isinstance(keep, str) else tuple(keep))
    return Profiler.load(model, automated=automated).predict(source, lang, options)


def _is_rows(X: Any) -> bool:
    """Whether X can be a sequence with one item for each author."""
    if isinstance(X, str | PathLike | Mapping) or is_frame(X) or not hasattr(X, "__len__"):
        return False
    return not any(isinstance(item, PathLike) for item in X)


def _as_authors(X: Any) -> list[Author]:
    def author(row: int, item: Any) -> Any:
        posts = item if isinstance(item, Iterable) else [item]
        return item if isinstance(item, Author) else next(iter(authors_of({f"row {row}": posts})[0]))

    return [author(row, item) for row, item in enumerate(X)]
