import io

import pandas as pd
import pytest

from credflow.labelling.keyboard import Keyboard
from credflow.labelling.labellers import Request


def request_for(labels):
    context = pd.DataFrame({"text": ["one\x1b[2J", "two", "three"]}, index=list("abc"))
    return Request(list("abc"), "Is it?", labels, 10, 50, lambda: context, labels.update)


@pytest.fixture
def press(monkeypatch):
    def press(*keys):
        keys = list(keys)
        monkeypatch.setattr("sys.stdin.isatty", lambda: True)
        monkeypatch.setattr("typer.getchar", lambda: keys.pop(0))
        return keys

    return press


def test_single_keys_with_back_and_progress(press, capsys):
    labels = {}
    left = press("b", "Y", "x", "\r", "n", "\x1b[D", "b", "\r", "?", "n", "b", "y", "\r", "y")
    Keyboard()(request_for(labels))
    assert labels == {"a": "1", "b": "?", "c": "1"} and left == ["y"]
    shown = capsys.readouterr().out
    assert "[12 of at most 50 labels; 1 left in this batch] c" in shown and "\x1b" not in shown


def test_stopping_at_the_end_of_a_batch_stops_the_next_batch_too(press):
    keyboard, later = Keyboard(), {}
    press("y", "y", "y", "q", "y")
    keyboard(request_for({}))
    keyboard(request_for(later))
    assert later == {}


def test_piped_lines_need_no_confirmation(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("yes\nno\n?\nyes\n"))
    keyboard, labels, later = Keyboard(), {}, {}
    keyboard(request_for(labels))
    keyboard(request_for(later))
    assert (labels, later) == ({"a": "1", "b": "0", "c": "?"}, {"a": "1"})
