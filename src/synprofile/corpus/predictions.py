"""A folder of PAN prediction files, from synprofile or any other system."""

import math
import re
from pathlib import Path

from synprofile.corpus.author import Labels
from synprofile.corpus.files import InputError, entries, require
from synprofile.corpus.formats.pan import PAN18_GENDERS, language_code
from synprofile.corpus.labels.values import AGE_GROUP, TRAITS, is_gap
from synprofile.corpus.markup import read_author_element

OWN_ATTRIBUTE = re.compile(r"\d|(id|lang|type|xmlns)?$")
"""The names that a label's attribute can't have."""
_GENRES = ("twitter", "blog", "blogs", "socialmedia", "review", "reviews", "not relevant")
"""Up to PAN16, `type` is the kind of text and no label."""


def read_predictions(folder: Path) -> dict[str, tuple[str, Labels]]:
    """Each author's language (empty if not given) and labels, by id."""
    require(folder)
    predictions: dict[str, tuple[str, Labels]] = {}
    files: dict[str, Path] = {}
    for path in entries(folder):
        if path.suffix.lower() != ".xml":
            continue
        root = read_author_element(path)
        if len(root):
            raise InputError(path, "holds posts; a prediction is one empty <author> element")
        attributes = {name: value.strip() for name, value in root.attrib.items()}
        id = attributes.pop("id", "") or path.stem
        if files.setdefault(id, path) != path:
            raise InputError(path, f"duplicate author id {id!r}, which is also in {files[id]}")
        lang = language_code(attributes.pop("lang", "")) or ""
        if attributes.get("type", "").lower() in _GENRES:
            del attributes["type"]
        attributes = {_label(name): value for name, value in attributes.items()}
        for name in PAN18_GENDERS:
            if not is_gap(gender := attributes.pop(name, "")):
                attributes.setdefault("gender", gender)
        known = {name: value for name, value in attributes.items() if name in TRAITS or not is_gap(value)}
        predictions[id] = lang, {name: _value(name, value, path) for name, value in known.items()}
    if not predictions:
        raise InputError(folder, "holds no prediction files (ID.xml)")
    _find_numbers([labels for _, labels in predictions.values()])
    return predictions


def _label(attribute: str) -> str:
    """A label that would clash with PAN's own attributes, or with XML's rules, has `_` in front."""
    return attribute[1:] if attribute.startswith("_") and OWN_ATTRIBUTE.match(attribute[1:]) else attribute


def _value(name: str, value: str, path: Path) -> str | float:
    if name in TRAITS:
        if not _is_number(value):
            raise InputError(path, f"{name}={value!r} is not a number such as 0.3")
        return float(value)
    if name == "gender" and value.lower() in ("m", "f"):
        raise InputError(path, f"gender={value!r} counts as wrong in PAN's scorer; write male or female")
    if name == "age_group" and value[0].isdigit() and not (AGE_GROUP.fullmatch(value) or value.endswith("+")):
        raise InputError(path, f"age_group={value!r} is not a range such as 25-34")
    return value.lower() if name in ("gender", "age_group") else value


def _find_numbers(predictions: list[Labels]) -> None:
    """As in a truth table, an own label is a number if all its values are, and not just 0 or 1."""
    for name in {name for labels in predictions for name in labels} - {"gender", "age_group", *TRAITS}:
        holders = [labels for labels in predictions if name in labels]
        values = {str(labels[name]) for labels in holders}
        if all(map(_is_number, values)) and not values <= {"0", "1"}:
            for labels in holders:
                labels[name] = float(labels[name])


def _is_number(value: str) -> bool:
    try:
        return math.isfinite(float(value))
    except ValueError:
        return False
