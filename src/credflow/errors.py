"""The one error that is the user's to fix."""


class InputError(ValueError):
    """Bad input or settings. The message is one line that names the cause, shown without a traceback."""
