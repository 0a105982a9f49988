"""Recipes: the features and learners of a model, as TOML."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from synprofile.errors import SynprofileError
from synprofile.features.weighting import AnyFamily
from synprofile.resources import bundled

Positive = Annotated[float, Meta(gt=0)]
Task = Literal["profile", "date"]


class Svm(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    kernel: Literal["linear", "rbf"] = "linear"
    gamma: Positive = 1.0
    loss: Literal["hinge", "squared"] = "hinge"
    C: Annotated[tuple[Positive, ...], Meta(min_length=1)] = (1.0,)
    """Each label takes the one that does best on held-out people."""
    tolerance: Positive = 1e-3
    balanced: bool = False
    """Weigh classes inversely to their size."""
    multiclass: Literal["rest", "pairs"] = "rest"
    numbers: Literal["regression", "classes"] = "regression"
    ordered: bool = False
    """Also learn the rank of classes whose names are numbered, such as age groups and periods."""
    learn_excerpts: bool = False


class Expert(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One SVM a label, over some of the feature families."""

    features: Annotated[tuple[str, ...], Meta(min_length=1)]
    shared: bool = False
    """Learn from the authors of all languages."""


class Recipe(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    features: Annotated[dict[str, AnyFamily], Meta(min_length=1)]
    experts: tuple[Expert, ...] = ()
    """By default, one over all the families."""
    svm: Svm = Svm()
    calibration: Literal["full", "balanced", "temperature"] = "full"
    """`full` follows the classes' base rates, `balanced` takes them as equal, and `temperature` never
    changes the SVM's answer."""
    folds: Annotated[int, Meta(ge=2)] = 5
    excerpts: tuple[Annotated[int, Meta(ge=1)], ...] = (25, 100, 400)
    """Lengths in words at which the model measures itself on short text."""
    recognise: bool = False
    """Give a person who is known from training their own labels."""
    private: bool = False
    """Keep no author's vector in the model."""
    tidy: bool = True
    """Give documents straight quotes and single spaces, as posts always get."""

    def __post_init__(self) -> None:
        used = {name for expert in self.all_experts for name in expert.features}
        if odd := used ^ set(self.features):
            raise ValueError(f"[features] and [[experts]] must name the same families; see {min(odd)!r}")
        if self.private and (self.recognise or self.svm.kernel != "linear"):
            raise ValueError("a private model needs the linear kernel and recognise = false")
        if self.svm.numbers == "classes" and (self.calibration != "temperature" or len(self.all_experts) > 1):
            raise ValueError('numbers = "classes" needs one expert and calibration = "temperature"')

    @property
    def all_experts(self) -> tuple[Expert, ...]:
        return self.experts or (Expert(features=tuple(self.features)),)

    @property
    def needs_trees(self) -> bool:
        return any(family.needs_trees for family in self.features.values())


def load_recipe(config: "str | Path | Recipe", task: Task = "profile") -> Recipe:
    """`config` is "default", "paper" or a TOML file."""
    if isinstance(config, Recipe):
        return config
    path = Path(config)
    if config in ("default", "paper"):
        path = bundled("configs", f"{config}.toml" if task == "profile" else f"date-{config}.toml")
    elif not path.is_file():
        raise SynprofileError(f"{config}: no such recipe; use default, paper or a TOML file")
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Recipe)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SynprofileError(f"{path}: not a valid recipe: {error}") from error
