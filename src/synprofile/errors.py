"""The error that users see."""


class SynprofileError(Exception):
    """A problem that the user can mend. Its message is one line that names the file and the cause."""


class ModelError(SynprofileError):
    """A model or parser that can't be used. It stops a batch, as every author would meet it."""
