"""Errors that a user can act on. Each message is one line that names the cause and the remedy."""


class ShelfmatchError(Exception):
    """The work could not be done."""


class InputError(ShelfmatchError):
    """A file, record or option is unusable as it was given."""
