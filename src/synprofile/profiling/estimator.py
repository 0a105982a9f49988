"""scikit-learn's estimator protocol, for the Profiler and the Dater.

`BaseEstimator` isn't the base, because importing scikit-learn takes longer than profiling an author.
"""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, Self

import numpy as np

from synprofile.corpus.frames import is_frame
from synprofile.corpus.labels.values import class_name
from synprofile.errors import ModelError, SynprofileError
from synprofile.learning.predictor import Estimate, Predictor
from synprofile.parallel.batches import Resources

_MOST_CODES = 20
"""Whole numbers in `y` are classes, as scikit-learn has it, unless there are more than this many."""


class TextEstimator:
    """After `fit(X, y)`, each item of X is one row, and `predict` gives an array."""

    jobs: int | None
    scheduler: str | None
    cache: bool | None

    @property
    def resources(self) -> Resources:
        return Resources(self.jobs, self.scheduler, self.cache)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        for name, value in params.items():
            if name not in self.get_params():
                raise ValueError(f"{type(self).__name__} has no parameter {name!r}")
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = [
            f"{name}={v!r}" for name, v in self.get_params().items() if v is not defaults[name].default
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        numeric = bool(getattr(self, "_y", None)) and not hasattr(self, "classes_")
        return Tags(
            "regressor" if numeric else "classifier",
            TargetTags(required=False),
            classifier_tags=None if numeric else ClassifierTags(),
            regressor_tags=RegressorTags() if numeric else None,
            input_tags=InputTags(string=True, two_d_array=False),
        )

    @property
    def classes_(self) -> np.ndarray:
        """The classes of the first label, in the order of `predict_proba`'s columns."""
        try:
            classes = self._classes(None)
        except SynprofileError as error:
            raise AttributeError(str(error)) from None
        return np.array(list(classes.values()))

    def predict_proba(self, X: Any, label: str | None = None) -> np.ndarray:
        """Rows by `classes_`, for the first label or the one named.

        A row without an estimate has the base rates of training.
        """
        classes = self._classes(label)
        rows = [estimate.probabilities or estimate.base_rate for estimate in self._estimates(X, label)]
        return np.array([[row.get(name, 0.0) for name in classes] for row in rows if isinstance(row, dict)])

    def score(self, X: Any, y: Any, label: str | None = None) -> float:
        """Accuracy for a class and R² for a number, on the first label or the one named."""
        from sklearn.metrics import accuracy_score, r2_score

        if is_frame(y):
            y = y[label] if label else y.iloc[:, 0]
            label = label or self._predictor(None).label.name
        best = [estimate.best for estimate in self._estimates(X, label)]
        if self._predictor(label).scale:
            return float(r2_score(y, best))
        return float(accuracy_score([class_name(value) for value in y], best))

    def _remember(self, y: Any, default: str) -> list[dict[str, Any]]:
        """Each row's labels. The classes' own values are kept, for `predict` to give them back."""
        if is_frame(y):
            columns = {str(name): y[name].tolist() for name in y.columns}
        elif np.ndim(y) == 1:
            name = getattr(y, "name", None)
            columns = {name if isinstance(name, str) else default: np.asarray(y, object).tolist()}
        else:
            raise SynprofileError("y must have one label for each row of X, or be a DataFrame of labels")
        self._y: dict[str, dict[str, Any]] = {}
        for name, values in columns.items():
            known = {value for value in values if value is not None and str(value) not in ("nan", "<NA>")}
            numeric = all(isinstance(value, Real) for value in known) and (
                any(isinstance(value, float | np.floating) for value in known)
                and not known <= {0, 1}
                or len(known) > _MOST_CODES
                or name in ("age", "year")
            )
            self._y[name] = (
                {} if numeric else {class_name(value): value for value in sorted(known, key=_order)}
            )
            convert: Any = float if numeric else class_name
            columns[name] = [convert(value) if value in known else None for value in values]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def _array(self, X: Any) -> np.ndarray:
        """The best guesses: one for each row, or a column for each label if `y` had several."""
        rows = self._rows(X)
        columns = [
            [values.get(str(found.best), found.best) for found in self._estimates(X, label, rows)]
            for label, values in self._y.items()
        ]
        return np.array(columns[0]) if len(columns) == 1 else np.array(columns, object).T

    def _estimates(
        self, X: Any, label: str | None, rows: Sequence[Mapping[str, Estimate]] | None = None
    ) -> list[Estimate]:
        predictor = self._predictor(label)
        name = predictor.label.name
        return [row.get(name) or predictor.base_estimate for row in (self._rows(X) if rows is None else rows)]

    def _classes(self, label: str | None) -> dict[str, Any]:
        found = self._predictor(label).label
        if not found.classes:
            raise SynprofileError(f"{found.name} is a number, and has no classes or probabilities")
        return getattr(self, "_y", {}).get(found.name) or {name: name for name in found.classes}

    def _predictor(self, label: str | None) -> Predictor:
        predictors = list(self._predictors())
        label = label or next(iter(getattr(self, "_y", ())), None)
        for predictor in predictors:
            if label in (None, predictor.label.name):
                return predictor
        names = ", ".join(dict.fromkeys(predictor.label.name for predictor in predictors))
        raise ModelError(f"the model has no label {label!r}; it has {names}")

    def _predictors(self) -> Iterable[Predictor]:
        raise NotImplementedError

    def _rows(self, X: Any) -> list[Mapping[str, Estimate]]:
        """Each row's estimates, and none for a row that can't have any."""
        raise NotImplementedError


def _order(value: Any) -> tuple[bool, Any]:
    return isinstance(value, str), value
