"""The latest deliberate edit wins, and no label is lost, reverted or given to another item."""

import random

import pandas as pd
import pytest


def flipped(label):
    return "10"[int(label)]


def edit(desk, name, item, label):
    rows = desk.rows_of(desk.out / name)
    desk.save([row | {"label": label} if row["id"] == item else row for row in rows], name=name)


def two_part_filled_sheets(desk):
    desk.run()
    rows = [row | {"label": desk.truth[row["id"]]} for row in desk.rows_of(desk.sheet)]
    rows[-1]["label"] = ""
    for name in ("to_label.csv", "to_label_2.csv"):
        desk.save(rows, name=name)
    return rows[0]["id"], rows[0]["label"]


@pytest.mark.parametrize("decided", [False, True])
@pytest.mark.parametrize("where", [["labels_so_far.csv"], ["to_label.csv", "to_label_2.csv"]])
def test_a_correction_outlasts_the_files_that_still_hold_the_mistake(desk, decided, where):
    item, label = two_part_filled_sheets(desk)
    if decided:
        edit(desk, "to_label_2.csv", item, "?")
        assert desk.run() == 3
        edit(desk, "disagreements.csv", item, label)
    assert desk.run() == 3
    for name in where:
        edit(desk, name, item, flipped(label))
    assert desk.run() == 2
    assert desk.run("--correct") == 3
    for options in ([], ["--correct"], []):
        assert desk.run(*options) == 3
        assert desk.stored[item] == flipped(label)


@pytest.mark.parametrize("option", ["--answers", "--known"])
def test_a_file_of_labels_does_not_undo_a_correction(desk, tmp_path, option):
    pd.read_csv(desk.examples / "answers.csv")[:: 1 if option == "--answers" else 9].to_csv(
        tmp_path / "given.csv", index=False
    )
    desk.run(option, tmp_path / "given.csv")
    item, label = next(iter(desk.stored.items()))
    edit(desk, "labels_so_far.csv", item, flipped(label))
    desk.run("--correct")
    assert desk.run(option, tmp_path / "given.csv", "--correct") in (0, 3)
    assert desk.stored[item] == flipped(label)


class Model:
    """What a careful clerk would know: the last label that anybody gave to each text under its id."""

    def __init__(self, desk, path, rng):
        self.desk, self.path, self.rng = desk, path, rng
        self.rows = {f"i{n}": (f"text {n}", rng.random()) for n in range(300)}
        self.labels, self.made = {}, 300
        self.run()

    def run(self, *options):
        table = pd.DataFrame(
            [(item, *row) for item, row in self.rows.items()], columns=["id", "text", "score"]
        )
        table.sample(frac=1, random_state=self.rng.randrange(99)).to_csv(self.path, index=False)
        assert self.desk.run(*options) in (0, 3), self.desk.said

    def sheet(self):
        """The name and the rows of some sheet that is out."""
        names = sorted(path.name for path in self.desk.out.glob("to_label*"))
        name = self.rng.choice(names) if names else None
        return name, self.desk.rows_of(self.desk.out / name) if name else []

    def fill(self):
        name, rows = self.sheet()
        for row in rows[: self.rng.choice([2, 99, 99, 99])]:
            row["label"] = row["label"] or self.labels.setdefault(
                (row["id"], row["text"]), self.rng.choice("1110?")
            )
        if rows:
            self.desk.save(rows, name=name)
        self.run()

    def today(self, rows):
        return [row for row in rows if self.rows.get(row["id"], [None])[0] == row["text"]]

    def correct_a_sheet(self):
        name, rows = self.sheet()
        if filled := [row for row in self.today(rows) if row["label"]]:
            row = self.rng.choice(filled)
            self.labels[row["id"], row["text"]] = label = self.rng.choice("10?".replace(row["label"], ""))
            edit(self.desk, name, row["id"], label)
            self.run("--correct")

    def correct_the_copy(self):
        if items := sorted(self.desk.stored.keys() & self.rows.keys()):
            item = self.rng.choice(items)
            self.labels[item, self.rows[item][0]] = label = self.rng.choice("10?")
            edit(self.desk, "labels_so_far.csv", item, label)
            self.run("--correct")

    def disagree(self):
        _, rows = self.sheet()
        if filled := [row for row in self.today(rows) if row["label"]]:
            row, self.made = self.rng.choice(filled), self.made + 1
            other = self.rng.choice("10?".replace(self.labels[row["id"], row["text"]], ""))
            self.desk.save([row | {"label": other}], name=f"to_label_{self.made}.csv")
            self.run()
            self.labels[row["id"], row["text"]] = label = self.rng.choice("10?")
            edit(self.desk, "disagreements.csv", row["id"], label)
            self.run()

    def change_the_input(self):
        labelled = sorted(self.desk.stored.keys() & self.rows.keys())
        listed = [row["id"] for row in self.today(self.sheet()[1])]
        chosen = self.rng.sample(labelled, 2 * (len(labelled) > 8)) + listed[:1] * (len(labelled) > 8)
        for item in dict.fromkeys([*chosen, self.rng.choice(sorted(self.rows.keys() - {*labelled}))]):
            self.made += 2
            self.rows[f"i{self.made}"] = (f"text {self.made}", self.rng.random())
            self.rows[item] = (f"text {self.made + 1}", self.rows[item][1])
            if self.rng.random() < 0.3:
                del self.rows[item]
        self.run()

    def change_a_setting(self):
        self.made += 40
        self.run(
            *self.rng.choice([("--budget", self.made - 250)] * 3 + [("--seed", self.made), ("--batches", 4)])
        )

    def check(self):
        stored = {item: label for item, label in self.desk.stored.items() if item in self.rows}
        assert stored == {
            item: self.labels[item, text]
            for item, (text, _) in self.rows.items()
            if (item, text) in self.labels
        }
        files = [self.desk.out / name for name in ("labels_so_far.csv", "labels_not_used.csv")]
        kept = [
            (row["id"], row["label"]) for file in files if file.exists() for row in self.desk.rows_of(file)
        ]
        assert sorted(kept) == sorted((item, label) for (item, _), label in self.labels.items())


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_lose_revert_and_misplace_no_label(desk, tmp_path, seed):
    rng = random.Random(seed)
    desk.command, desk.always = ["certify", tmp_path / "items.csv", "--precision", 0.6], []
    desk.command += ["--question", "True?"]
    desk.always = ["--budget", 60, "--seed", seed]
    model, desk.always = Model(desk, tmp_path / "items.csv", rng), []
    steps = [model.fill] * 5 + [model.change_the_input] * 2
    steps += [model.correct_a_sheet, model.correct_the_copy, model.disagree, model.change_a_setting]
    for _ in range(40):
        rng.choice(steps)()
        model.check()
    assert len(model.labels) > 30
