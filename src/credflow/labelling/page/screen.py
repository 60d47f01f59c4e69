"""The hand-over between the audit, which runs in the main thread, and the server's threads."""

import threading
from collections.abc import Callable
from typing import Any

Message = dict[str, Any]


class OutdatedError(Exception):
    """The page acted on a batch or a result that is no longer shown, as a second tab may."""


class Screen:
    """Holds what the page is to show. Each batch and each result is a step, with a number of its own."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._step = 0
        self._view: Callable[[], Message] | None = None
        self._handle: Callable[[Message], bool] = bool
        self._last: Message = {}

    def show(self, view: Callable[[], Message], handle: Callable[[Message], bool]) -> Message:
        """Show `view()` and pass the page's actions to `handle`, until it returns True. Return that last action.

        Ctrl-C counts as the action "stop".
        """
        with self._changed:
            self._step, self._view, self._handle = self._step + 1, view, handle
            self._changed.notify_all()
            try:
                while self._view is not None:
                    self._changed.wait(0.2)  # On Windows, Ctrl-C does not interrupt an endless wait.
            except KeyboardInterrupt:
                self._view, self._last = None, {"action": "stop"}
            return self._last

    def current(self) -> Message:
        """Return what to show, waiting while the audit chooses its next batch."""
        with self._changed:
            while self._view is None:
                self._changed.wait()
            return self._view() | {"step": self._step}

    def act(self, message: Message) -> None:
        """Carry out an action of the page. Actions run one at a time, and only while the audit waits."""
        with self._changed:
            if self._view is None or message.get("step") != self._step:
                raise OutdatedError
            if self._handle(message):
                self._view, self._last = None, message
                self._changed.notify_all()
