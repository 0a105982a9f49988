"""Author profiling and document dating with syntactic n-grams."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from synprofile.corpus.author import Author, Failure
    from synprofile.corpus.documents import Document
    from synprofile.corpus.options import ReadOptions
    from synprofile.errors import SynprofileError
    from synprofile.estimators import ChiSquareSelector, SyntacticVectorizer
    from synprofile.models.dater import Dater
    from synprofile.models.profiler import Profiler, profile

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
    "profile",
]

_MODULES = {
    "Author": "corpus.author",
    "ChiSquareSelector": "estimators",
    "Dater": "models.dater",
    "Document": "corpus.documents",
    "Failure": "corpus.author",
    "Profiler": "models.profiler",
    "ReadOptions": "corpus.options",
    "SynprofileError": "errors",
    "SyntacticVectorizer": "estimators",
    "profile": "models.profiler",
}


def __getattr__(name: str) -> Any:
    """Names are imported at first use, so that the command and its workers start quickly."""
    if name not in _MODULES:
        raise AttributeError(f"module 'synprofile' has no attribute {name!r}")
    return getattr(import_module(f"synprofile.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
