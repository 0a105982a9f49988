"""The error that users see."""


class SynprofileError(Exception):
    """A problem that the user can mend. Its message is one line that names the file and the cause."""
