import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from credflow.cli import main
from credflow.labelling.folder import Folder

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Desk:
    """A user with one output folder, who runs the command and fills in its sheets."""

    examples = EXAMPLES
    rows_of = staticmethod(rows_of)

    def __init__(self, out, monkeypatch, capsys):
        self.out, self.monkeypatch, self.capsys = out, monkeypatch, capsys
        self.truth = {row["statement"]: row["label"] for row in rows_of(EXAMPLES / "answers.csv")}
        scored = {row["id"] for row in rows_of(EXAMPLES / "scores.csv")}
        self.truth = {item: label for item, label in self.truth.items() if item in scored}
        self.command = ["certify", EXAMPLES / "scores.csv"]
        self.answers = ["--answers", EXAMPLES / "answers.csv"]
        self.said = ""
        self.always = ["--budget", 150, "--seed", 0]

    @property
    def sheet(self):
        return self.out / "to_label.csv"

    @property
    def stored(self):
        return Folder(self.out).state.labels

    @property
    def certificate(self):
        return json.loads((self.out / "certificate.json").read_text())

    @property
    def selected(self):
        return rows_of(self.out / "selected.csv")

    @property
    def files(self):
        """The bytes of every file in the folder."""
        return {
            path: path.read_bytes() for path in self.out.rglob("*") if path.is_file() and path.name != "lock"
        }

    def arguments(self, *options):
        return list(map(str, [*self.command, "--out", self.out, *self.always, *options]))

    def run(self, *options):
        """The exit status of the command, run in this process."""
        self.monkeypatch.setattr(sys, "argv", ["credflow", *self.arguments(*options)])
        with pytest.raises(SystemExit) as stop:
            main()
        self.said = "".join(self.capsys.readouterr())
        return stop.value.code

    def start(self, *options):
        """The command as a process of its own."""
        command = [sys.executable, "-m", "credflow.cli", *self.arguments(*options)]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def save(self, rows, encoding="utf-8", name="to_label.csv", **dialect):
        with (self.out / name).open("w", encoding=encoding, errors="replace", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), **dialect)
            writer.writeheader()
            writer.writerows(rows)

    def fill(self, count=None, **saving):
        """Label the first `count` rows, save them in another order, and return the labels given."""
        rows, given = rows_of(self.sheet), {}
        for row in rows[:count]:
            item = next(iter(row.values()))
            row["label"] = given[item] = self.truth[item]
        self.save(rows[::-1], **saving)
        return given

    def finish(self, *options, **saving):
        """Fill in sheets until there is a certificate, and return the labels given."""
        given = {}
        for _ in range(11):
            status = self.run(*options)
            if status != 3:
                break
            given |= self.fill(**saving)
        assert status == 0, self.said
        return given


@pytest.fixture
def desk(tmp_path, monkeypatch, capsys):
    return Desk(tmp_path / "out", monkeypatch, capsys)
