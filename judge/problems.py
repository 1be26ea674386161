"""The failures that a user can put right."""


class InputError(ValueError):
    """Bad input or settings. The message gives the place, the cause and the way out."""


class StorageError(OSError):
    """The cache or the run folder cannot be written."""

    after_sending = False
    """Whether calls had begun, so that there is work to go on with."""
