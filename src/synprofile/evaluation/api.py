"""`synprofile.evaluate`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from synprofile.corpus.files import File, path_of
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.dating.dater import Dater
from synprofile.errors import SynprofileError
from synprofile.evaluation import dating, profiling
from synprofile.evaluation.outcomes import Evaluation
from synprofile.evaluation.summary import prediction_rows, score_rows, summarise
from synprofile.profiling.profiler import Profiler
from synprofile.profiling.rows import Record

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Results:
    scores: "pd.DataFrame"
    """A row for each language, view and measure, with its 95% interval and baseline."""
    predictions: "pd.DataFrame"
    """A row for each author or document: its person, its fold, and each label's truth and prediction."""
    summary: Record
    """All that the command's JSON holds."""

    def __repr__(self) -> str:
        return self.scores.to_string(index=False)


def evaluate(
    X: Any,
    y: Any = None,
    *,
    model: Profiler | Dater | File | None = None,
    cv: int | None = None,
    predictions: File | None = None,
    labels: str | Sequence[str] | None = None,
    lang: str | None = None,
    options: ReadOptions = DEFAULTS,
) -> Results:
    """Score a model, a recipe or prediction files against known labels.

    Parameters
    ----------
    X, y
        Labelled authors or documents, in any form that `fit` takes.
    model : Profiler, Dater, a profile model's path or "bundled", optional
        What to score. With `cv`, an estimator whose settings are trained anew in each fold.
    cv : int, optional
        The number of folds. Without a model or predictions, the default recipe gets five.
    predictions : path, optional
        A folder of PAN XML.
    labels : str or list of str, optional
        The labels to score, as `Profiler` takes them.
    """
    import pandas as pd

    found = evaluation_of(X, y, model, cv, predictions, labels, lang, options)
    summary = summarise(found)
    return Results(pd.DataFrame(score_rows(summary)), pd.DataFrame(prediction_rows(found)), summary)


def evaluation_of(
    X: Any,
    y: Any,
    model: Profiler | Dater | File | None,
    cv: int | None,
    predictions: File | None = None,
    labels: str | Sequence[str] | None = None,
    lang: str | None = None,
    options: ReadOptions = DEFAULTS,
) -> Evaluation:
    if predictions is not None and (cv or model is not None):
        raise SynprofileError("give predictions alone, without a model or cv")
    if model is None:
        model, cv = Profiler(), None if predictions else cv or 5
    elif not isinstance(model, Profiler | Dater):
        model = Profiler.load(None if model == "bundled" else model)
    if isinstance(model, Dater):
        documents = Dater(**model.get_params())._dated(X, y, options)
        return (
            dating.cross_validation(model, documents, cv, lang)
            if cv
            else dating.score_model(model, documents)
        )
    fresh = Profiler(**model.get_params()).set_params(labels=labels or model.labels)
    authors = fresh._labelled(X, y, options, ask=bool(cv))
    if predictions is not None:
        return profiling.score_predictions(path_of(predictions), authors, lang)
    return (
        profiling.cross_validation(fresh, authors, cv, lang)
        if cv
        else profiling.score_model(model, authors, lang)
    )
