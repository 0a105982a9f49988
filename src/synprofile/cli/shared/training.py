"""What the commands that train or evaluate print."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

from synprofile.errors import log
from synprofile.evaluation.outcomes import Evaluation
from synprofile.evaluation.summary import prediction_rows, score_rows, summarise
from synprofile.learning.model import LanguageModel
from synprofile.learning.predictor import NO_EVIDENCE
from synprofile.output import check_writable
from synprofile.reports.spreadsheets import write_csv
from synprofile.reports.tables import evaluation_table, printable


def show_quality(name: str, model: LanguageModel) -> None:
    for label, predictor in model.predictors.items():
        quality = predictor.quality
        more = {
            "balanced accuracy": quality.balanced_accuracy,
            "AUC": quality.auc,
            "rank correlation": quality.correlation,
        }
        figures = f"{quality.measure} {quality.score:.3f}, baseline {quality.baseline:.3f}"
        figures += "".join(f", {measure} {value:.3f}" for measure, value in more.items() if value is not None)
        verdict = "" if quality.evidence else f": {NO_EVIDENCE}"
        log.info("%s %s: held out (%d), %s%s", name, label, quality.persons, figures, verdict)


def show_evaluation(evaluate: Callable[[], Evaluation], style: str | None, folder: Path | None) -> None:
    from synprofile.reports.pages import EVALUATION_FILES, write_evaluation

    for name in EVALUATION_FILES:
        if folder:
            check_writable(folder / name)
    evaluation = evaluate()
    summary = summarise(evaluation)
    if folder:
        write_evaluation(summary, prediction_rows(evaluation), folder)
    if style == "csv":
        write_csv(score_rows(summary), sys.stdout)
    else:
        sys.stdout.writelines(
            [json.dumps(summary, indent=2), "\n"] if style == "json" else evaluation_table(summary)
        )
    for problem in summary["problems"]:
        log.error("error: %s", printable(problem))
    sys.exit(1 if summary["problems"] else 0)
