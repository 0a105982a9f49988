"""The syntactic n-grams and the paper's chi-square as scikit-learn estimators."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, csr_matrix
from sklearn import get_config
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from synprofile.features.keys import Counts, locate
from synprofile.features.passage import Passage
from synprofile.features.selection import chi_square
from synprofile.features.syntactic import MORPHOLOGICAL_TYPES, TYPES, Syntactic
from synprofile.features.vocabulary import common_keys, stack
from synprofile.parallel import workers
from synprofile.parsing import load_parser, parser_source, prepare
from synprofile.text.normalise import clean, mask

Texts = Iterable[str | Iterable[str]]

_TEXTS_AT_ONCE = 100
MAX_DENSE_CELLS = 500_000_000
"""A data frame of this many counts takes 2 GB."""


class SyntacticVectorizer(TransformerMixin, BaseEstimator):
    """Counts of syntactic n-grams. Each row of X is one text, or a list of one author's texts.

    `min_df` is the number of rows, or as a float their share, in which an n-gram must occur.
    `cache` keeps parses on disk, which spares a grid search from parsing again. `jobs` is the most processes
    to use; None and -1 mean all cores. The counts are a sparse matrix, or a dense data frame after
    `set_output(transform="pandas")`.
    """

    def __init__(
        self,
        lang: str = "en",
        *,
        types: Sequence[str] = TYPES,
        sizes: tuple[int, int] = (3, 5),
        lowercase: bool = False,
        min_df: float = 1,
        parser: str = "bundled",
        cache: bool = False,
        jobs: int | None = None,
    ) -> None:
        self.lang = lang
        self.types = types
        self.sizes = sizes
        self.lowercase = lowercase
        self.min_df = min_df
        self.parser = parser
        self.cache = cache
        self.jobs = jobs

    def fit(self, X: Texts, y: object = None) -> Self:
        self._fit(X)
        return self

    def fit_transform(self, X: Texts, y: object = None) -> Any:
        return self._matrix(self._fit(X))

    def _fit(self, X: Texts) -> list[Counts]:
        settings = {"types": self.types, "sizes": self.sizes, "lowercase": self.lowercase}
        try:
            # A parameter grid made with NumPy holds its scalars and arrays, which msgspec refuses.
            plain = {name: np.asarray(value).tolist() for name, value in settings.items()}
            self.family_ = msgspec.convert(plain, Syntactic)
        except msgspec.ValidationError as error:
            raise ValueError(f"{error}; the types are {', '.join(TYPES + MORPHOLOGICAL_TYPES)}") from None
        passages, counts = self._count(X)
        least = self.min_df * len(counts) if isinstance(self.min_df, float | np.floating) else self.min_df
        self.keys_ = common_keys(
            [row.keys for row in counts], [np.ones_like(row.counts) for row in counts], least
        )
        if not len(self.keys_):
            raise ValueError(
                "no n-gram is left; the texts are too short for `sizes`, or `min_df` is too high"
            )
        self._names, self._unspelt = np.empty(len(self.keys_), object), passages
        return counts

    def transform(self, X: Texts) -> Any:
        check_is_fitted(self)
        return self._matrix(self._count(X)[1])

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Names such as `pos:VERB[NOUN,PUNCT]`."""
        check_is_fitted(self)
        self._spell()
        return self._names.copy()

    def _spell(self) -> None:
        """Names cost more than the counts, so the training texts wait here until they are asked for."""
        unnamed = np.ones(len(self.keys_), bool)
        for passage in map(Passage.bare, self._unspelt):
            columns = locate(self.keys_, self.family_.count(passage).keys)[1]
            new = columns[unnamed[columns]]
            unnamed[new] = False
            for found in self.family_.listing(passage, self.keys_[new]) if len(new) else ():
                prefix = f"{found.run.type}:"
                self._names[locate(self.keys_, found.keys)[1]] = [prefix + ngram for ngram in found.ngrams]
        self._unspelt = []

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the names, and never the texts."""
        if hasattr(self, "_unspelt"):
            self._spell()
        return super().__getstate__()

    def _count(self, X: Texts) -> tuple[list[Passage], list[Counts]]:
        if isinstance(X, str) or hasattr(X, "columns"):
            raise ValueError("X must be a list or a column of texts, not one string or a whole table")
        rows = [list(row) if isinstance(row, Iterable) and not isinstance(row, str) else [row] for row in X]
        if not all(isinstance(text, str) for row in rows for text in row):
            raise ValueError("every text must be a string; drop missing values first")
        parser = parser_source(self.parser) or "bundled"
        prepare(parser, self.lang)
        batches: list[list[Any]] = [[]]
        size = 0
        for row in rows:
            if size >= _TEXTS_AT_ONCE:
                batches.append([])
                size = 0
            batches[-1].append(row)
            size += len(row)
        work = partial(_count_batch, self.family_, parser, self.lang, self.cache)
        results = [
            pair for batch in workers.run(work, batches, jobs=self.jobs, unit="batch") for pair in batch
        ]
        return [passage for passage, _ in results], [counts for _, counts in results]

    def _matrix(self, counts: Sequence[Counts]) -> csr_matrix | NDArray[np.float32]:
        places = (locate(self.keys_, row.keys) for row in counts)
        rows = ((columns, row.counts[found]) for row, (found, columns) in zip(counts, places, strict=True))
        matrix = csr_matrix(stack(rows, len(self.keys_)))
        # scikit-learn makes the data frame, from dense arrays only. It has no public way to read the setting.
        chosen = getattr(self, "_sklearn_output_config", {})
        if chosen.get("transform", get_config()["transform_output"]) == "default":
            return matrix
        if len(counts) * len(self.keys_) > MAX_DENSE_CELLS:
            raise ValueError(
                f"{len(counts):,} rows of {len(self.keys_):,} n-grams are too many for a data frame; "
                "raise `min_df`, or take the sparse matrix with set_output(transform='default')"
            )
        return matrix.toarray()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _count_batch(
    family: Syntactic, parser: str, lang: str, cache: bool, rows: list[list[str]]
) -> list[tuple[Passage, Counts]]:
    """Rows of a few texts are parsed together, as the parser is slow on one short text at a time."""
    texts = [mask(clean(text)) for row in rows for text in row]
    loaded = load_parser(parser, lang, cache=cache, morphology=family.needs_morphology)
    whole = Passage(texts, lang, loaded.parse(texts))
    ends = np.cumsum([len(row) for row in rows]).tolist()
    passages = [whole.select(range(end - len(row), end)) for row, end in zip(rows, ends, strict=True)]
    return [(passage, family.count(passage.bare())) for passage in passages]


class ChiSquareSelector(SelectorMixin, BaseEstimator):
    """Keeps the features whose chi-square is above `threshold`, or the best one if there is none.

    The statistic is on the 2×2 table of rows with and without a feature, in and out of a class, and the
    largest over the classes. scikit-learn's `chi2` is a different one.
    """

    def __init__(self, threshold: float = 3.84) -> None:
        self.threshold = threshold

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        self.scores_ = chi_square(csr_array(X), y)
        return self

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        kept = self.scores_ > self.threshold
        kept[self.scores_.argmax()] = True
        return kept

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.target_tags.required = True, True
        return tags
