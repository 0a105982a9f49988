"""Recipes: the features and learners of a model, as TOML."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from synprofile.errors import SynprofileError
from synprofile.features.family import Ngrams, Share
from synprofile.features.weighting import AnyFamily
from synprofile.resources import bundled

Positive = Annotated[float, Meta(gt=0)]
Task = Literal["profile", "date"]

GENRE_PEOPLE = 1000
"""A genre needs this many people for a base learner, or a way of stacking, of its own."""
PRIVATE_PEOPLE = 10
"""Whatever a private model holds rests on at least this many people."""
_NAMES = {"profile": ("default", "paper", "pan15"), "date": ("default", "paper")}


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
    ranks: bool = False
    """Learn a number's rank, which a few extreme values can't dominate. Stacking restores its units."""
    learn_excerpts: bool = False
    gram_rows: Annotated[int, Meta(ge=1)] | None = None
    """Up to this many examples are solved on the Gram matrix. Larger values of C favour it for longer."""

    @property
    def needs_kernel(self) -> bool:
        """Whether training compares every pair of examples, however many there are."""
        return self.kernel == "rbf" or self.loss == "hinge" or self.multiclass == "pairs"


class BaseLearner(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One SVM a label, over some of the feature families."""

    features: Annotated[tuple[str, ...], Meta(min_length=1)]
    shared: bool = False
    """Learn from the authors of all languages."""
    genre: str | None = None
    """Learn only from the corpora of this genre, where they have many people but aren't all there is."""


class Corpus(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a recipe says about one of several training corpora."""

    genre: str
    """The kind of text. Evidence and certainty are judged for each."""
    pooled: bool = False
    """Its "authors" are bundles of texts by unknown people, which are learnt from but never scored."""


class Recipe(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    features: Annotated[dict[str, AnyFamily], Meta(min_length=1)]
    experts: tuple[BaseLearner, ...] = ()
    """The base learners, whose scores are stacked. By default there is one, over all the families."""
    svm: Svm = Svm()
    calibration: Literal["full", "balanced", "temperature"] = "full"
    """`full` follows the classes' base rates, `balanced` takes them as equal, and `temperature` never
    changes the SVM's answer."""
    stacking_spread: Positive = 0.7
    """How far the held-out scores may move a class's SVMs from equal weights."""
    folds: Annotated[int, Meta(ge=2)] = 5
    excerpts: tuple[Annotated[int, Meta(ge=1)], ...] = (25, 100, 400)
    """Lengths in words at which the model measures itself on short text."""
    recognise: bool = False
    """Give a person who is known from training their own labels."""
    private: bool = False
    """Keep nothing that rests on few people: see `made_private`."""
    parsed_words: Annotated[int, Meta(ge=1)] | None = None
    """Parse only about this many words of each text, and the sentences in which the writer says "I am"."""
    repeats_once: bool = False
    """Count an author's repeated and templated posts once."""
    familiarity: tuple[tuple[Share, Share], ...] = ()
    """Points on a curve from a text's familiarity to the share of its certainty that remains. At 0 there is
    no estimate. Without points, certainty doesn't depend on familiarity."""
    corpora: dict[str, Corpus] = {}
    """By folder name. If corpora are named, classes are balanced within each, and each is also held out."""
    tidy: bool = True
    """Give documents straight quotes and single spaces, as posts always get."""
    slice_words: Annotated[int, Meta(ge=50)] | None = None
    """Learn and date a long document in slices of at most about this many words."""
    timeline: bool = False
    """Date by a probability for each year, and not by a regression line."""

    def __post_init__(self) -> None:
        if sorted(self.familiarity) != list(self.familiarity):
            raise ValueError("the points of familiarity must ascend")
        used = {name for expert in self.base_learners for name in expert.features}
        if odd := used ^ set(self.features):
            raise ValueError(f"[features] and [[experts]] must name the same families; see {min(odd)!r}")
        if self.private and (self.recognise or self.svm.kernel != "linear"):
            raise ValueError("a private model needs the linear kernel and recognise = false")
        if self.svm.numbers == "classes" and (
            self.calibration != "temperature" or len(self.base_learners) > 1
        ):
            raise ValueError('numbers = "classes" needs one expert and calibration = "temperature"')

    @property
    def base_learners(self) -> tuple[BaseLearner, ...]:
        return self.experts or (BaseLearner(features=tuple(self.features)),)

    @property
    def needs_trees(self) -> bool:
        return any(family.needs_trees for family in self.features.values())

    @property
    def needs_parser(self) -> bool:
        return any(family.needs_parser for family in self.features.values())

    @property
    def needs_morphology(self) -> bool:
        return any(family.needs_morphology for family in self.features.values())

    @property
    def pooled_corpora(self) -> list[str]:
        return [name for name, corpus in self.corpora.items() if corpus.pooled]

    def made_private(self) -> "Recipe":
        """The recipe under the bundled models' rule: no author's vector, and no n-gram of few people."""
        if self.svm.kernel != "linear" or self.recognise:
            raise SynprofileError(
                "this recipe keeps its training authors' vectors, so it can't be private; "
                "use one with the linear kernel and without recognition, such as default"
            )
        features = {
            name: replace(family, min_count=max(family.min_count, PRIVATE_PEOPLE))
            if isinstance(family, Ngrams)
            else family
            for name, family in self.features.items()
        }
        return replace(self, features=features, private=True)


def load_recipe(config: "str | Path | Recipe", task: Task = "profile") -> Recipe:
    """`config` is the name of a bundled recipe, or a TOML file."""
    if isinstance(config, Recipe):
        return config
    path = Path(config)
    if config in _NAMES[task]:
        path = bundled("configs", f"{config}.toml" if task == "profile" else f"date-{config}.toml")
    elif not path.is_file():
        raise SynprofileError(f"{config}: no such recipe; use {', '.join(_NAMES[task])} or a TOML file")
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Recipe)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SynprofileError(f"{path}: not a valid recipe: {error}") from error
