"""What carries over when the question, the items or the options change, and what it costs."""

import numpy as np
import pandas as pd
import pytest

from credflow.certification.audit import PILOT_BATCHES


@pytest.fixture
def table(desk, tmp_path):
    """The example scores with a text each, which `write` saves as the command's input."""

    def write(table, **options):
        table.to_csv(tmp_path / "scores.csv", index=False, **options)

    scores = pd.read_csv(desk.examples / "scores.csv")
    desk.command, desk.write = ["certify", tmp_path / "scores.csv"], write
    write(scores := scores.assign(text="About " + scores["id"]))
    return scores


def test_each_folder_gets_a_fresh_seed_and_keeps_it(desk, tmp_path):
    desk.always, seeds, labelled = ["--budget", 60], [], []
    for name in ("first", "second"):
        desk.out = tmp_path / name
        labelled.append(desk.finish().keys())
        seeds.append(desk.certificate["seed"])
        assert len(desk.certificate["attempts"]) == 1
    assert seeds[0] != seeds[1] and labelled[0] != labelled[1]


@pytest.mark.parametrize("by_option", [True, False])
def test_labels_are_not_used_for_another_question_and_come_back_with_their_own(desk, table, by_option):
    def ask(question, *options):
        desk.write(table if by_option else table.assign(question=question))
        return desk.run(*(["--question", question] if by_option else []), *options)

    assert ask("Is it a pest?", *desk.answers) == 0
    first = desk.stored
    assert ask("Is it a fungus?", "--known", desk.out / "labels_so_far.csv") == 3
    assert not desk.stored and not (desk.out / "certificate.json").exists()
    assert {row["question"] for row in desk.rows_of(desk.sheet)} == {"Is it a fungus?"}
    assert len(desk.rows_of(desk.out / "labels_not_used.csv")) == len(first)
    desk.fill()
    assert ask("Is it a pest?") == 3
    assert desk.stored == first


def test_a_question_that_replaced_the_input_s_own_may_be_left_out(desk, table):
    desk.write(table.assign(question="Is it a pest?"))
    assert desk.run("--question", "Is it a fungus?", *desk.answers) == 0
    first = desk.stored
    for _ in range(2):
        assert desk.run() == 0
        assert (desk.certificate["question"], desk.stored) == ("Is it a fungus?", first)
    desk.write(table.assign(question="Is it a weed?"))
    assert desk.run() == 3
    assert {row["question"] for row in desk.rows_of(desk.sheet)} == {"Is it a weed?"}


def test_a_sheet_that_is_filled_in_after_the_question_changed_answers_the_old_one(desk):
    desk.run("--question", "Old?")
    given = desk.fill()
    assert desk.run("--question", "New?") == 3
    assert not desk.stored
    assert {row["id"]: row["label"] for row in desk.rows_of(desk.out / "labels_not_used.csv")} == given


def test_an_estimate_goes_on_when_only_the_scores_change(desk, table):
    desk.command[0] = "estimate"
    assert desk.run(*desk.answers) == 0
    first = desk.certificate
    desk.write(table.assign(score=1 - table["score"]))
    assert desk.run() == 0
    assert (desk.certificate["claim"], len(desk.certificate["attempts"])) == (first["claim"], 1)


def test_only_the_labels_of_changed_items_go_out_of_use(desk, table, tmp_path):
    desk.run(*desk.answers)
    first, old_folder = desk.stored, desk.out
    old_labels = (tmp_path / "old.csv").write_bytes(
        (desk.out / "labels_so_far.csv").read_bytes()
    ) and tmp_path / "old.csv"
    repaired = table["id"].isin([item for item, label in first.items() if label == "0"])
    desk.write(table.assign(text=table["text"].mask(repaired, "Repaired"), note="a new column"))
    still_true = {item: label for item, label in first.items() if label == "1"}
    for desk.out, options in ((old_folder, []), (tmp_path / "new", ["--known", old_labels])):
        assert desk.run(*options, "--budget", 200) == 3
        assert desk.stored == still_true


@pytest.mark.parametrize(
    "shown", [{"text": lambda t: "About " + t["name"]}, {"kind": ["leaf", "root", "stem"] * 403}, {}]
)
def test_a_new_export_that_reuses_row_numbers_gets_no_label(desk, table, tmp_path, shown):
    def export(rows):
        rows = rows.reset_index(drop=True).rename(columns={"id": "name"})
        desk.write(rows.assign(id=rows.index, **shown)[["id", "score", *shown]])
        desk.truth = {str(row): truth[name] for row, name in rows["name"].items()}

    truth = desk.truth
    export(table)
    (tmp_path / "known.csv").write_text(f"id,label\n0,{desk.truth['0']}\n")
    desk.finish("--known", tmp_path / "known.csv", "--budget", 60)
    export(table.iloc[np.roll(np.arange(len(table)), 7)])
    before = desk.files
    assert desk.run("--known", tmp_path / "known.csv") == 2
    assert "--same-items" in desk.said and desk.files == before


def test_new_scores_for_the_same_items_keep_their_labels(desk, table):
    desk.run(*desk.answers)
    first = desk.stored
    desk.write(table.assign(score=table["score"].to_numpy()[::-1]))
    assert desk.run() == 3
    assert desk.stored == first


def test_options_left_out_are_as_before_and_the_same_order_is_the_same_ranking(desk, table):
    noisy = table["score"] + np.random.default_rng(0).random(len(table)) / 1e4
    desk.write(table.assign(score=noisy).rename(columns={"id": "item"}))
    desk.always = []
    assert desk.run("--budget", 80, "--precision", 0.85, "--column", "id=item", "--question", "True?") == 3
    for scores, digits in ((noisy, "%.15g"), (100 * noisy - 7, "%.3f"), (np.log(noisy + 1), None)):
        desk.fill()
        desk.write(table.assign(score=scores).rename(columns={"id": "item"}), float_format=digits)
        assert desk.run() == 3
        assert "Starting again" not in desk.said
    desk.finish()
    certificate = desk.certificate
    assert (certificate["budget"], certificate["precision"], certificate["question"]) == (80, 0.85, "True?")
    assert (len(certificate["attempts"]), certificate["summed_error_probability"]) == (1, 0.1)


def test_only_draws_with_a_label_cost_risk(desk):
    for precision in (0.95, 0.8, 0.85):
        assert desk.run("--precision", precision) == 3
    desk.fill()  # the pilot, which tests nothing
    for _ in range(PILOT_BATCHES + 1):
        assert desk.run("--precision", 0.9) == 3
        desk.fill()
    assert desk.run(*desk.answers, "--precision", 0.88) == 0
    assert [attempt["error_probability"] for attempt in desk.certificate["attempts"]] == [0, 0.1, 0.1]


def test_a_larger_budget_carries_on_at_the_same_risk(desk):
    given = desk.finish("--budget", 80)
    before = {row["id"] for row in desk.selected}
    more = desk.finish("--budget", 200)
    certificate = desk.certificate
    assert (len(more), certificate["labels_used"], certificate["summed_error_probability"]) == (120, 200, 0.1)
    assert given.keys().isdisjoint(more)
    assert {row["id"] for row in desk.selected} > {item for item in before if more.get(item) != "0"}
    assert [result["budget"] for result in certificate["attempts"][0]["results"]] == [80, 200]
    assert desk.said.splitlines()[-1] == certificate["advice"]
    assert desk.run("--budget", 100) == 2
    assert desk.certificate == certificate


@pytest.mark.parametrize("command", [("certify", "scores.csv"), ("extract", "mentions.csv")])
@pytest.mark.parametrize("rounds", [1, 4])
def test_the_budget_may_change_between_any_two_sheets(desk, command, rounds):
    desk.command = [command[0], desk.examples / command[1]]
    given = {}
    for _ in range(rounds):
        desk.run("--budget", 300)
        given |= desk.fill()
    desk.run("--budget", 300)
    given |= desk.fill(2)
    assert desk.run(*desk.answers, "--budget", len(given) + 3) == 0
    assert desk.certificate["labels_used"] == len(given) + 3
    assert desk.run(*desk.answers, "--budget", 400) == 0
    assert (desk.certificate["labels_used"], len(desk.certificate["attempts"])) == (400, 1)
    assert given.items() <= desk.stored.items()


@pytest.mark.parametrize("as_known", [True, False])
def test_labels_appended_to_the_copy_are_stored_and_the_edited_file_is_kept(desk, as_known):
    desk.run(*desk.answers)
    copy, first = desk.out / "labels_so_far.csv", desk.stored
    added = dict([pair for pair in desk.truth.items() if pair[0] not in first][:300])
    edited = copy.read_text() + "".join(f"{item},{label}\n" for item, label in added.items())
    copy.write_text(edited)
    assert desk.run(*["--known", copy] * as_known) == 0
    assert desk.run() == 0
    assert desk.stored == first | added == {row["id"]: row["label"] for row in desk.rows_of(copy)}
    assert (desk.certificate["labels"]["known"], desk.certificate["summed_error_probability"]) == (300, 0.1)
    assert edited in [file.read_text() for file in (desk.out / "earlier").glob("*labels_so_far.csv")]


def test_a_correction_in_the_copy_is_never_undone(desk):
    desk.run(*desk.answers)
    copy = desk.out / "labels_so_far.csv"
    rows = desk.rows_of(copy)
    item, flipped = rows[0]["id"], "10"[int(rows[0]["label"])]
    desk.save([rows[0] | {"label": flipped}, *rows[1:]], name=copy.name)
    assert desk.run() == 2
    assert "--correct" in desk.said
    assert desk.rows_of(copy)[0]["label"] == flipped
    assert desk.run("--correct") == 3
    assert desk.stored[item] == desk.rows_of(copy)[0]["label"] == flipped


def test_known_labels_are_stored_and_an_edited_result_is_kept(desk, tmp_path):
    pd.read_csv(desk.examples / "answers.csv")[:50].to_csv(tmp_path / "known.csv", index=False)
    desk.run("--known", tmp_path / "known.csv")
    (tmp_path / "known.csv").unlink()
    assert desk.run(*desk.answers) == 0
    assert (desk.certificate["labels"]["known"], len(desk.stored)) == (50, 200)
    (desk.out / "selected.csv").write_text("my notes")
    assert desk.run(*desk.answers, "--budget", 200) == 0
    assert [file.read_text() for file in (desk.out / "earlier").glob("*selected.csv")] == ["my notes"]
