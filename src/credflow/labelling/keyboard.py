"""A labeller that asks in the terminal, with a single key for each answer."""

import sys

import typer

from credflow.errors import printable
from credflow.labelling.labellers import Request
from credflow.tables.labels import SPELLINGS

_NAMES = {"1": "true", "0": "false", "?": "can't tell"}
# The last three are the left arrow, as terminals and Windows send it.
_BACK = ("b", "back", "\x7f", "\x08", "\x1b[d", "\x1bod", "\xe0k")
_ENTER, _STOP = ("\r", "\n"), ("q", "quit")


def _read(prompt: str) -> str:
    """Return one key in lower case, or a whole line if the input is no terminal. Ctrl-C and Ctrl-D mean "q"."""
    typer.echo(prompt, nl=False)
    try:
        return (typer.getchar() if sys.stdin.isatty() else input().strip()).lower()
    except (EOFError, KeyboardInterrupt):
        return "q"
    finally:
        typer.echo()


class Keyboard:
    """Asks about one item after another. Any answer can be changed until the batch is confirmed."""

    def __init__(self) -> None:
        self._stopped = False

    def __call__(self, request: Request) -> None:
        context, at = request.context(), self._next(request)
        # Answers that come through a pipe are final, so only a person confirms a batch.
        while not self._stopped and (at < len(request.ids) or sys.stdin.isatty()):
            if at == len(request.ids):
                key = _read("\nThis batch is answered. Enter = go on, b = back, q = stop for now: ")
                if key in _ENTER:
                    return
            else:
                item = request.ids[at]
                key = self._ask(request, at, context.loc[item].to_dict())
                if key in SPELLINGS:
                    request.answer({item: SPELLINGS[key]})
                    at = self._next(request)
                elif key in _ENTER:
                    at += 1
            at = max(at - (key in _BACK), 0)
            self._stopped = key in _STOP

    @staticmethod
    def _next(request: Request) -> int:
        """Return the position of the first item without a label, or the batch's length if there is none."""
        return request.ids.index(request.pending[0]) if request.pending else len(request.ids)

    @staticmethod
    def _ask(request: Request, at: int, fields: dict[str, str]) -> str:
        """Show an item, and return the first key that means something for it."""
        item = request.ids[at]
        progress = f"{request.done:,} of at most {request.budget:,} labels; {len(request.ids) - at} left in this batch"
        lines = [f"[{progress}] {item}", *(f"  {name}: {text}" for name, text in fields.items() if text)]
        typer.echo("\n" + "\n".join(map(printable, lines)))
        keys, hint = (
            {*SPELLINGS, *_BACK, *_STOP},
            "y = yes, n = no, ? = can't tell, b = back, q = stop for now",
        )
        if item in request.labels:
            keys, hint = {*keys, *_ENTER}, f'{hint}, Enter = keep "{_NAMES[request.labels[item]]}"'
        while (key := _read(f"{printable(request.question or 'True?')} {hint}: ")) not in keys:
            pass
        return key
