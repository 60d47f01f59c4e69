import io
import json

import openpyxl
import pandas as pd
import pytest

import credflow
from credflow.certification import procedure
from credflow.certification.audit import PILOT_BATCHES
from credflow.tables import read_labels, read_table, write_sheet


@pytest.mark.parametrize("command", [("certify", "scores.csv"), ("extract", "mentions.csv")])
def test_sheets_give_the_same_set_as_answers(desk, tmp_path, command):
    desk.command = [command[0], desk.examples / command[1]]
    given = desk.finish(delimiter=";", encoding="utf-8-sig")
    by_sheets = desk.selected
    assert len(given) == desk.certificate["labels_used"] == 150
    assert len(by_sheets) == desk.certificate["selected"] > 300
    assert not desk.sheet.exists()
    assert (desk.out / "precision_by_size.png").read_bytes().startswith(b"\x89PNG")
    verified = {next(iter(row.values())) for row in by_sheets if row["verified"] == "True"}
    assert verified == {item for item, label in given.items() if label == "1"}

    desk.out = tmp_path / "answered"
    assert desk.run(*desk.answers) == 0
    assert desk.selected == by_sheets


def test_extract_agrees_with_the_library_and_learns_whom_to_trust(desk):
    desk.command = ["extract", desk.examples / "mentions.csv"]
    assert desk.run(*desk.answers) == 0
    mentions = pd.read_csv(desk.examples / "mentions.csv")
    truth = read_labels(desk.examples / "answers.csv")
    library = credflow.extract(mentions, lambda ids: truth[ids].tolist(), budget=150, seed=0)
    assert sorted(row["statement"] for row in desk.selected) == library.selected
    accuracy = mentions["statement"].map(truth).astype(float).groupby(mentions["user"]).mean()
    assert pd.read_csv(desk.out / "trust.csv", index_col="user")["trust"].corr(accuracy) > 0.8


def test_raw_posts_with_features_give_sheets_with_their_text(desk, tmp_path):
    (tmp_path / "users.csv").write_text("user;years\nuser01;2,5\nuser02;10\n")
    desk.command = ["extract", desk.examples / "posts.csv", "--vocabulary", desk.examples / "vocabulary.csv"]
    assert desk.run("--users", tmp_path / "users.csv") == 3
    assert {": " in row["statement"] and bool(row["text"]) for row in desk.rows_of(desk.sheet)} == {True}


def test_sheets_show_words_and_hide_scores(desk, tmp_path):
    table = pd.read_csv(desk.examples / "scores.csv").sort_values("score")
    table = table.assign(statement="About " + table["id"], rank=range(len(table)))
    table.rename(columns={"id": "item", "score": "p"}).to_csv(tmp_path / "scores.csv", index=False)
    desk.command = ["certify", tmp_path / "scores.csv", "--column", "id=item", "--column", "score=p"]
    assert desk.run() == 3
    sheet = pd.read_csv(desk.sheet)
    assert list(sheet) == ["id", "label", "statement", "row_key"]
    scores = sheet["id"].map(table.set_index("id")["score"])
    assert abs(scores.corr(pd.Series(sheet.index), method="spearman")) < 0.7
    desk.finish()


def test_a_partly_filled_sheet_is_kept_and_nothing_runs_on_it(desk):
    desk.run()
    given = desk.fill(5)
    before = desk.sheet.read_bytes()
    assert desk.run() == 3
    assert (desk.sheet.read_bytes(), desk.stored) == (before, given)
    desk.sheet.unlink()
    assert desk.run() == 3
    assert given.keys().isdisjoint(row["id"] for row in desk.rows_of(desk.sheet))
    assert "batch 1 " in desk.said


def test_ids_that_a_spreadsheet_mangles_still_match(desk, tmp_path):
    mangled = {
        "007": "7",
        "7": "7",
        "1e5": "1.00E+05",
        "3-4": "04-Mar",
        "=1+1": "=1+1",
        "-x": "'-x",
        "日本": "??",
    }
    write_sheet(pd.DataFrame({"id": list(mangled), "score": 0.5}), tmp_path / "scores.csv")
    desk.command = ["certify", tmp_path / "scores.csv"]
    desk.run()
    rows = desk.rows_of(desk.sheet)
    assert {"'=1+1", "'-x"} <= {row["id"] for row in rows}
    desk.save(
        [
            row | {"id": mangled[row["id"].lstrip("'")], "label": "?" if row["id"] == "7" else "Yes"}
            for row in rows
        ],
        encoding="cp1252",
    )
    assert desk.run() == 0
    assert set(read_table(desk.out / "selected.csv", ["id"])["id"]) == set(mangled) - {"7"}
    assert desk.stored["7"] == "?"
    assert desk.certificate["labels"]["cant_tell"] == 1


def test_a_sheet_saved_as_a_workbook_without_its_keys(desk):
    desk.run()
    items = [row["id"] for row in desk.rows_of(desk.sheet)]
    book = openpyxl.Workbook()
    for row in [("id", "label"), *((item, desk.truth[item] == "1") for item in items)]:
        book.active.append(row)
    book.save(desk.out / "to_label.xlsx")
    assert desk.run() == 3
    assert desk.stored == {item: desk.truth[item] for item in items}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda rows: rows[0].update(label="maybe"), "row 2: label 'maybe'"),
        (lambda rows: rows[0].update(id=rows[1]["id"], label="1"), "only some columns were sorted"),
        (lambda rows: rows[0].update(id="new", row_key="", label="1"), "row 2: 'new' was never asked for"),
    ],
)
def test_a_damaged_sheet_gets_one_line_and_is_left_alone(desk, damage, message):
    desk.run()
    rows = desk.rows_of(desk.sheet)
    damage(rows)
    desk.save(rows)
    assert desk.run() == 2
    assert message in desk.said
    assert desk.said.count("\n") == 1
    assert desk.rows_of(desk.sheet) == rows


def test_missing_answers_are_pending_and_known_labels_are_free(desk, tmp_path):
    labels = pd.read_csv(desk.examples / "answers.csv")
    labels[:200].to_csv(tmp_path / "known.csv", index=False)
    labels[::2].to_csv(tmp_path / "some.csv", index=False)
    given = desk.finish("--known", tmp_path / "known.csv", "--answers", tmp_path / "some.csv")
    assert given
    assert set(given) <= set(labels["statement"][201::2])
    assert (desk.certificate["labels"]["known"], desk.certificate["labels_used"]) == (200, 150)
    known_true = set(labels[:200].query("label == 1")["statement"])
    assert {row["id"] for row in desk.selected} & set(labels["statement"][:200]) == known_true


def test_interactive_labels_are_stored_and_the_rest_go_to_a_sheet(desk, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("y\nwhat\nN\n?\nq\n"))
    assert desk.run("--interactive") == 3
    assert list(desk.stored.values()) == ["1", "0", "?"]
    assert desk.stored.keys().isdisjoint(row["id"] for row in desk.rows_of(desk.sheet))


def test_changed_settings_start_a_listed_attempt_with_old_labels_known(desk):
    desk.run(*desk.answers)
    first = desk.stored
    assert desk.run("--precision", 0.85) == 3
    assert "precision changed from 0.9 to 0.85" in desk.said
    assert not (desk.out / "certificate.json").exists()
    assert first.keys().isdisjoint(desk.finish("--precision", 0.85))
    certificate = desk.certificate
    assert certificate["labels"]["known"] == len(first)
    assert certificate["summed_error_probability"] == 0.2
    assert len({attempt["draw_seed"] for attempt in certificate["attempts"]}) == 2


def test_only_a_change_of_content_starts_an_attempt(desk, tmp_path):
    table = pd.read_csv(desk.examples / "scores.csv")
    desk.run(*desk.answers)
    table[::-1].to_csv(tmp_path / "scores.csv", sep=";", decimal=",", index=False)
    desk.command = ["certify", tmp_path / "scores.csv"]
    assert desk.run("--known", desk.out / "labels_so_far.csv") == 0
    assert len(desk.certificate["attempts"]) == 1
    table.assign(score=table["score"].to_numpy()[::-1]).to_csv(tmp_path / "scores.csv", index=False)
    assert desk.run("--same-items") == 3
    assert "the scores changed" in desk.said


def test_a_label_changes_only_with_correct_and_restarts_only_if_used(desk):
    desk.run()
    ((item, label),) = desk.fill(1).items()
    desk.run()
    flipped = desk.truth[item] = "10"[int(label)]
    desk.fill()
    assert desk.run() == 2
    assert desk.stored[item] == label
    assert desk.run("--correct") == 3
    assert desk.stored[item] == flipped
    assert "Starting again" not in desk.said

    assert desk.run(*desk.answers) == 2
    assert desk.run(*desk.answers, "--correct") == 0
    assert desk.certificate["attempts"][1]["reason"] == "a label that the audit had used was corrected"


def test_draws_that_differ_from_the_stored_ones_start_an_attempt(desk, monkeypatch):
    given = {}
    for _ in range(PILOT_BATCHES + 1):
        desk.run()
        given |= desk.fill()
    monkeypatch.setattr(procedure, "AUDIT_STREAM", 1)
    assert desk.run(*desk.answers) == 0
    assert (len(desk.certificate["attempts"]), desk.certificate["labels"]["known"]) == (2, len(given))


def test_files_of_the_user_are_never_overwritten(desk):
    desk.out.mkdir()
    (desk.out / "selected.csv").write_text("mine")
    assert desk.run(*desk.answers) == 2
    assert (desk.out / "selected.csv").read_text() == "mine"


@pytest.mark.parametrize(("content", "message"), [(json.dumps({"version": 99}), "newer"), ("{", "damaged")])
def test_a_state_that_cannot_be_read_is_left_alone(desk, content, message):
    desk.run()
    (desk.out / "state" / "audit.json").write_text(content)
    assert desk.run() == 2
    assert message in desk.said
    assert (desk.out / "state" / "audit.json").read_text() == content
