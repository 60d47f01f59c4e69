"""A folder never guesses that two inputs are the same, and keeps what it proved when rows come and go."""

import numpy as np
import pandas as pd
import pytest

from credflow import InputError, certify


def export(seed, size=1500, first_id=0):
    """Rows with a score, a text of their own and their truth, best first."""
    rng = np.random.default_rng(seed)
    scores = np.sort(rng.beta(0.5, 0.5, size))[::-1]
    texts = [f"note {number} of export {seed}" for number in range(size)]
    ids = np.arange(size) + first_id
    return pd.DataFrame(
        {"id": ids.astype(str), "score": scores, "text": texts, "truth": rng.random(size) < scores}
    )


@pytest.fixture
def audit(desk, tmp_path):
    """Save a table as the input, and run the command on it with its own answers."""

    def run(table, *options, command="certify", **saving):
        table.drop(columns="truth").to_csv(tmp_path / "items.csv", index=False, **saving)
        table[["id", "truth"]].rename(columns={"truth": "label"}).to_csv(
            tmp_path / "answers.csv", index=False
        )
        desk.command, desk.always = [command, tmp_path / "items.csv"], ["--answers", tmp_path / "answers.csv"]
        return desk.run(*options)

    return run


@pytest.mark.parametrize("command", ["certify", "estimate"])
@pytest.mark.parametrize("prefix", ["", "row_"])
@pytest.mark.parametrize("shown", [{}, {"kind": "question"}, {"text": ""}])
def test_another_export_under_the_same_ids_is_refused_before_anything_changes(
    desk, audit, command, prefix, shown
):
    first, second = (export(seed).drop(columns="text").assign(**shown) for seed in (1, 2))
    first["id"] = second["id"] = prefix + first["id"]
    assert audit(first, "--budget", 40, command=command) == 0
    before = desk.files
    assert audit(second, command=command) == 2
    assert "--same-items" in desk.said and "new folder" in desk.said
    assert desk.files == before


@pytest.mark.parametrize("command", ["certify", "estimate"])
def test_the_same_content_saved_again_is_the_same_audit(desk, audit, command):
    table = export(1).drop(columns="text").assign(other=lambda rows: rows["score"] / 3)
    audit(table, "--budget", 40, command=command)
    certificate = desk.certificate
    saved_again = table.sample(frac=1, random_state=0)
    assert audit(saved_again, command=command, sep=";", decimal=",", float_format="%.15g") == 0
    assert desk.certificate == certificate


def test_python_needs_the_users_word_for_other_scores(tmp_path):
    first, second = export(1), export(2)
    result = certify(
        first["score"].to_numpy(), first["truth"].to_numpy().__getitem__, budget=60, folder=tmp_path
    )
    with pytest.raises(InputError, match="same_items=True") as refusal:
        certify(second["score"].to_numpy()[:1400], second["truth"].to_numpy().__getitem__, folder=tmp_path)
    assert not refusal.value.labels
    rescored = first["score"].to_numpy() + np.random.default_rng(0).normal(0, 0.1, len(first))
    again = certify(rescored, first["truth"].to_numpy().__getitem__, folder=tmp_path, same_items=True)
    assert result.labels.items() < again.labels.items()
    assert (
        again.certificate.summed_error_probability
        == again.certificate.to_dict()["summed_error_probability"]
        == 0.2
    )
    assert "at most 20%" in again.certificate.claim == again.certificate.to_dict()["claim"]


def test_another_folders_labels_are_not_known_for_another_export(desk, audit, tmp_path):
    audit(export(1).drop(columns="text"), "--budget", 40)
    labels, desk.out = desk.out / "labels_so_far.csv", tmp_path / "second"
    assert audit(export(2).drop(columns="text"), "--known", labels) == 2
    assert "--same-items" in desk.said
    assert audit(export(1).drop(columns="text"), "--known", labels, "--budget", 0) == 0
    assert desk.certificate["labels"]["known"] == 40


def test_a_column_that_would_retire_every_label_is_named(desk, audit):
    table = export(1)
    audit(table.assign(export_date="1 May"), "--budget", 80)
    labels, before = desk.stored, desk.files
    edited = table["id"] == min(labels)
    later = table.assign(export_date="1 June", text=table["text"].mask(edited, "rewritten"))
    assert audit(later) == 2
    assert "'export_date'" in desk.said and desk.files == before
    assert audit(later, "--same-items") == 0
    assert desk.stored.keys() == labels.keys() - {min(labels)}
    assert audit(later[:-1]) == 0
    assert (len(desk.certificate["attempts"]), desk.certificate["removed"]) == (1, 2)


def test_new_and_edited_rows_form_a_part_that_gets_the_new_labels(desk, audit):
    old, new = export(1, 6727), export(2, 720, first_id=10_000)
    old.loc[::40, "text"] = "Thanks!"  # Real texts repeat.
    audit(old, "--budget", 200, "--seed", 0)
    first, selected = desk.stored, {row["id"] for row in desk.selected}
    edited = old.sample(30, random_state=0).index
    old.loc[edited, ["text", "truth"]] = pd.DataFrame({"text": "new " + old["id"], "truth": False})
    assert audit(pd.concat([old, new]), "--budget", 250) == 0
    certificate, changed = desk.certificate, {*new["id"], *old["id"][edited]}
    assert [part["items"] for part in certificate["parts"]] == [6697, 750]
    assert (certificate["labels_used"], certificate["summed_error_probability"]) == (250, 0.1)
    assert certificate["union_confidence"] == pytest.approx(0.81)
    assert len((desk.stored.keys() - first.keys()) & changed) >= 40
    assert all(desk.stored.get(item, "0") == "0" for item in old["id"][edited])
    assert len(selected & {row["id"] for row in desk.selected}) > 0.95 * len(selected)
    assert certificate["selected"] == len(desk.selected) > len(selected)
    desk.command, desk.always = ["plan", desk.out], []
    assert desk.run() == 0
    assert pd.read_csv(desk.out / "plan.csv")["budget"].iloc[0] == 300


@pytest.mark.parametrize("command", ["certify", "estimate"])
def test_monthly_exports_are_no_retries_but_another_seed_is(desk, audit, command):
    months = [export(month, 300, first_id=1000 * month) for month in range(4)]
    for month in range(1, 5):
        assert audit(pd.concat(months[:month]), "--budget", 50 * month, command=command) == 0
        assert desk.certificate["summed_error_probability"] == 0.1
    assert [part["labels_used"] for part in desk.certificate["parts"]] == [50] * 4
    assert audit(pd.concat(months), "--seed", 1, command=command) == 0
    assert desk.certificate["summed_error_probability"] == 0.2
    assert audit(export(9, 300, first_id=9000), command=command) == 0
    assert desk.certificate["summed_error_probability"] == 0.1


def test_a_deleted_row_costs_no_attempt_and_comes_back(desk, audit):
    table = export(1)
    audit(table, "--budget", 100)
    selected = desk.selected
    assert audit(table[1:]) == 0
    assert "0" not in {row["id"] for row in desk.selected} and len(desk.selected) > 0.95 * len(selected)
    assert audit(table) == 0
    assert desk.selected == selected and len(desk.certificate["attempts"]) == 1


def test_rows_that_change_while_a_sheet_is_out_keep_its_labels_apart(desk, tmp_path):
    table = export(1)
    desk.truth = dict(zip(table["id"], table["truth"].astype(int).astype(str), strict=True))
    desk.command = ["certify", tmp_path / "items.csv"]
    table.drop(columns="truth").to_csv(tmp_path / "items.csv", index=False)
    for _ in range(4):
        desk.run()
        given = desk.fill()
    desk.run()
    answered, blank = (row["id"] for row in desk.rows_of(desk.sheet)[:2])
    given = desk.fill(1)
    table.loc[table["id"].isin([answered, blank]), "text"] += ", edited"
    table.drop(columns="truth").to_csv(tmp_path / "items.csv", index=False)
    desk.run()
    assert answered not in desk.stored
    assert {row["id"]: row["label"] for row in desk.rows_of(desk.out / "labels_not_used.csv")} == given
    desk.finish()
    assert (desk.certificate["labels_used"], len(desk.certificate["attempts"])) == (150, 1)


def test_changed_mentions_without_text_need_the_users_word(desk, tmp_path):
    mentions = pd.read_csv(desk.examples / "mentions.csv")
    desk.command = ["extract", desk.examples / "mentions.csv"]
    desk.run(*desk.answers, "--budget", 40)
    labels, desk.command = desk.stored, ["extract", tmp_path / "mentions.csv"]
    mentions.drop(mentions.index[mentions.duplicated("statement")][:100]).to_csv(
        tmp_path / "mentions.csv", index=False
    )
    assert desk.run("--budget", 40) == 2
    assert desk.run("--budget", 40, "--same-items") == 3
    assert desk.stored == labels


def test_new_scores_for_many_rows_are_a_second_try(desk, audit):
    table = export(1)
    audit(table, "--budget", 80)
    table.loc[::3, "score"] /= 2
    assert audit(table) == 0
    assert (desk.certificate["parts"], desk.certificate["summed_error_probability"]) == (None, 0.2)


def test_statements_from_new_posts_form_a_part(desk, tmp_path):
    posts = pd.read_csv(desk.examples / "posts.csv")
    (tmp_path / "true.txt").write_text("\n".join(item for item, label in desk.truth.items() if label == "1"))
    desk.command = ["extract", tmp_path / "posts.csv", "--vocabulary", desk.examples / "vocabulary.csv"]
    for count, budget in ((2000, 150), (3000, 200)):
        posts[:count].to_csv(tmp_path / "posts.csv", index=False)
        assert desk.run("--answers", tmp_path / "true.txt", "--answers-complete", "--budget", budget) == 0
    certificate = desk.certificate
    assert [part["labels_used"] for part in certificate["parts"]] == [150, 50]
    assert certificate["summed_error_probability"] == 0.1
    assert len(desk.rows_of(desk.out / "scores.csv")) == certificate["items"]
    assert len(desk.rows_of(desk.out / "evidence.csv")) == certificate["selected"]
