"""What users are told: errors, failures within a batch, and notices."""

import logging
from dataclasses import dataclass, field

log = logging.getLogger("synprofile")


class SynprofileError(Exception):
    """A problem that the user can mend. Its message is one line that names the file and the cause."""


class ModelError(SynprofileError):
    """A model or parser that can't be used. It stops a batch, as every author would meet it."""


class TooLittleText(SynprofileError):
    """An author or document has too few words of its own."""


class UnsupportedLanguage(SynprofileError):
    """A text is in a language that the parser or the model lacks."""


@dataclass
class Failure:
    """An author or file that gave no result. A batch reports it and goes on."""

    source: str
    cause: str
    kind: type[SynprofileError] = SynprofileError
    """The class of the error, by which kinds of failure are told apart."""
    id: str | None = None
    """The author or document, if one was read."""
    columns: dict[str, str] = field(default_factory=dict)
    """Its own columns that the user asked to keep."""

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"
