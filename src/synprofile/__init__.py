"""Author profiling and document dating with syntactic n-grams."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from synprofile.corpus.author import Author
    from synprofile.corpus.documents import Document
    from synprofile.corpus.options import ReadOptions
    from synprofile.dating.dater import Dater
    from synprofile.errors import Failure, SynprofileError
    from synprofile.estimators import ChiSquareSelector, SyntacticVectorizer
    from synprofile.evaluation.api import evaluate
    from synprofile.profiling.profiler import Profiler, profile
    from synprofile.reports.cohort_frames import cohort
    from synprofile.reports.frames import compare, search

__all__ = [
    "Author",
    "ChiSquareSelector",
    "Dater",
    "Document",
    "Failure",
    "Profiler",
    "ReadOptions",
    "SynprofileError",
    "SyntacticVectorizer",
    "cohort",
    "compare",
    "evaluate",
    "profile",
    "search",
]

_MODULES = {
    "Author": "corpus.author",
    "ChiSquareSelector": "estimators",
    "Dater": "dating.dater",
    "Document": "corpus.documents",
    "Failure": "errors",
    "Profiler": "profiling.profiler",
    "ReadOptions": "corpus.options",
    "SynprofileError": "errors",
    "SyntacticVectorizer": "estimators",
    "cohort": "reports.cohort_frames",
    "compare": "reports.frames",
    "evaluate": "evaluation.api",
    "profile": "profiling.profiler",
    "search": "reports.frames",
}


def __getattr__(name: str) -> Any:
    """Names are imported at first use, so that the command and its workers start quickly."""
    if name not in _MODULES:
        raise AttributeError(f"module 'synprofile' has no attribute {name!r}")
    return getattr(import_module(f"synprofile.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
