"""The one error that is the user's to fix."""


class InputError(ValueError):
    """Bad input or settings. The message is one line that names the cause, shown without a traceback."""


def quoted(value: object) -> str:
    """Return a user's value as a message shows it: in quotes, with escapes spelled out, and cut if it is long."""
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:70]}[...]{text[-1]}"


def printable(text: str) -> str:
    """Return text with a space for each control character, so that a stranger's post cannot drive the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
