"""The one error that is the user's to fix."""


class InputError(ValueError):
    """Bad input or settings. The message is one line that names the cause, shown without a traceback."""


def quoted(value: object) -> str:
    """Return a user's value as a message shows it: in quotes, with escapes spelled out, and cut if it is long."""
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:70]}[...]{text[-1]}"
