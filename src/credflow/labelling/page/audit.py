"""Run an audit to its end in the page: each batch, then the result, then more labels if they are wanted."""

import base64
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import Any

from credflow.errors import InputError
from credflow.labelling.labellers import Labeller, Request
from credflow.labelling.page.screen import Message, Screen
from credflow.labelling.page.server import serving

Certificate = dict[str, Any]


class _Page:
    """A labeller that shows each batch in the page, until the person stops."""

    def __init__(self, screen: Screen, open_browser: Callable[[], None]) -> None:
        self.screen, self.open_browser, self.stopped = screen, open_browser, False

    def _show(self, view: Callable[[], Message], handle: Callable[[Message], bool]) -> Message:
        if self.stopped:
            return {}
        self.open_browser()
        last = self.screen.show(view, lambda message: message.get("action") == "stop" or handle(message))
        self.stopped = last["action"] == "stop"
        return last

    def __call__(self, request: Request) -> None:
        context = request.context()
        fields = {item: list(context.loc[item].items()) for item in request.ids}

        def view() -> Message:
            items = [
                {"id": item, "fields": fields[item], "label": request.labels.get(item)} for item in fields
            ]
            progress = {"earlier": request.earlier, "budget": request.budget}
            return {"question": request.question, "items": items, **progress}

        def handle(message: Message) -> bool:
            action, item, label = (message.get(name) for name in ("action", "id", "label"))
            if action == "confirm" and not request.pending:
                return True
            if action != "answer" or item not in request.ids or label not in ("1", "0", "?"):
                raise InputError("Every item of the batch needs an answer: true, false or can't tell.")
            request.answer({message["id"]: label})
            return False

        self._show(view, handle)

    def labels_wanted(self, result: Message) -> int:
        """Show a result, and return how many more labels the person asks for, or 0."""

        def handle(message: Message) -> bool:
            if (
                message.get("action") != "more"
                or type(message.get("labels")) is not int
                or message["labels"] < 1
            ):
                raise InputError("The number of labels must be a whole number, 1 or more.")
            return True

        last = self._show(lambda: result, handle)
        return 0 if self.stopped else last["labels"]


def audit_in_browser(
    run: Callable[[Labeller, int | None], Certificate],
    summary: Callable[[Certificate], str],
    plot: Path,
    say: Callable[[str], None],
) -> Certificate:
    """Return the last certificate once the person stops. If they stop earlier, `run` raises `LabelsNeeded`.

    Args:
        run: runs the audit with a labeller and a new budget, or with None for the budget that the user gave.
        summary: describes a certificate in a few lines, of which the first is the claim.
        plot: the picture that a finished audit writes, if it has one.
    """
    screen, opened = Screen(), threading.Event()
    with serving(screen) as (address, first_address):

        def open_browser() -> None:
            if not opened.is_set():
                opened.set()
                say(f"The labelling page is at {address} (Ctrl-C stops, and loses nothing).")
                # With some browsers this call lasts until the browser is closed.
                threading.Thread(target=webbrowser.open, args=[first_address], daemon=True).start()

        page = _Page(screen, open_browser)
        certificate, refusal = run(page, None), None
        while True:
            budget = certificate["settings"]["budget"]
            has_plot = plot.name in certificate.get("files", ())  # Version 1 listed no files.
            picture = base64.b64encode(plot.read_bytes()).decode() if has_plot else None
            result = {"summary": summary(certificate), "plot": picture, "budget": budget, "error": refusal}
            if not (more := page.labels_wanted(result)):
                return certificate
            try:
                certificate, refusal = run(page, budget + more), None
            except InputError as error:
                refusal = str(error)
