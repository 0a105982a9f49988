"""What evaluation compares: gold labels and what was predicted for them."""

from dataclasses import dataclass, field

from synprofile.corpus.author import Labels
from synprofile.learning.model import LanguageModel
from synprofile.learning.predictor import Estimate


@dataclass
class Outcome:
    id: str
    lang: str
    gold: Labels
    predicted: Labels = field(default_factory=dict)
    """Empty for an author who got no prediction."""
    estimates: dict[str, Estimate] = field(default_factory=dict)
    person: int = 0
    fold: int | None = None
    """In cross-validation, from 1."""
    known: bool = False
    """Whether the author seems to be in the training set."""
    size: int = 0
    """Tweets, or a document's words."""
    shorter: list[tuple[int, Labels]] = field(default_factory=list)
    """The size of ever longer excerpts, and what was predicted from each."""


@dataclass(frozen=True)
class View:
    """One way of scoring: some outcomes, under a name that says what they stand for."""

    name: str
    title: str
    outcomes: list[Outcome]


@dataclass(frozen=True)
class Evaluation:
    task: str
    method: str
    views: list[View]
    """The first has every author, and gives the details."""
    models: dict[str, LanguageModel] = field(default_factory=dict)
    """By language, for their most telling features."""
    notes: dict[str, str] = field(default_factory=dict)
    """By language."""
    problems: list[str] = field(default_factory=list)
    joined: list[tuple[list[str], str]] = field(default_factory=list)
    """For each person with several files: their ids, and why they were joined."""


def best(estimates: dict[str, Estimate]) -> Labels:
    return {label: estimate.best for label, estimate in estimates.items()}
