"""The one error that a user can cause and mend."""


class InputError(ValueError):
    """Bad input. The message is plain text that names the cause and, where it can, the remedy."""
