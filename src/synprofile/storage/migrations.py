"""Bringing the document of an older model file to the current format, one format at a time.

Each step works on plain dictionaries, so that it doesn't depend on the classes of any release.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Document = dict[str, Any]
Arrays = Callable[[str], np.ndarray]
"""Gives the array that a document refers to by name."""

_TRAITS = ("extroverted", "stable", "agreeable", "conscientious", "open")


def migrated(model: Document, task: str, format: int, arrays: Arrays) -> Document:
    for step in _STEPS[format - 1 :]:
        model = step(model, task, arrays)
    return model


def _from_1(model: Document, task: str, arrays: Arrays) -> Document:
    """Format 2 names the parts anew, states each label's kind and range, and has no digests of labels."""

    def family(block: Document) -> Document:
        if "sizes" not in block["family"]:  # A measure's keys are its places.
            block["keys"] = np.arange(arrays(block["statistics"]).shape[-1], dtype=np.uint64)
        return block

    def predictor(old: Document) -> Document:
        limit = 0.5 if old["scale"] and old["label"] in _TRAITS and abs(old["scale"]["mean"]) <= 0.5 else None
        label = {"name": old["label"], "classes": list(old["base_rates"]), "ordered": False}
        return old | {
            "label": label | {"low": limit and -limit, "high": limit},
            "svms": [svm | {"learner": svm["expert"]} for svm in old["machines"]],
            "calibrator": old["calibrator"] | {"weights": old["calibrator"]["trust"]},
        }

    def language(old: Document) -> Document:
        return old | {
            "families": [{name: family(block) for name, block in own.items()} for own in old["blocks"]],
            "predictors": {name: predictor(found) for name, found in old["predictors"].items()},
        }

    if task == "date":
        baseline = model["baseline"] and model["baseline"] | {"fitted": model["baseline"]["block"]}
        rest = {"parser_name": "", "target": model["target"], "baseline": baseline}
        return model["reader"] | rest | {"model": language(model["learnt"])}
    return model | {
        # Format 1 named no parser where the training posts came parsed.
        "parser_names": {
            lang: "" if name == "none" else name for lang, name in model["parser_names"].items()
        },
        "languages": {lang: language(found) for lang, found in model["languages"].items()},
        "indexes": {lang: index | {"fitted": index["block"]} for lang, index in model["memories"].items()},
    }


_STEPS = [_from_1]
