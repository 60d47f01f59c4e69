"""The commands beyond a plain precision: recall, groups, estimates, plans, and what extract can be told."""

import pandas as pd
import pytest


def test_recall_in_place_of_a_precision_and_beside_one(desk):
    assert desk.run(*desk.answers, "--recall", 0.9) == 0
    true = {item for item, label in desk.truth.items() if label == "1"}
    assert len(true & {row["id"] for row in desk.selected}) >= 0.9 * len(true)
    assert (desk.certificate["precision"], desk.certificate["proved"]) == (None, ["recall"])
    assert desk.run(*desk.answers, "--recall", 0.9, "--precision", 0.9, "--budget", 1000) == 0
    assert desk.certificate["proved"] == ["precision", "recall"]
    assert desk.certificate["labels_used"] < 700


def test_groups_are_reported_one_by_one(desk, tmp_path):
    table = pd.read_csv(desk.examples / "scores.csv")
    table.assign(Half=(table["id"] < "l").map({True: "a-k", False: "l-z"})).to_csv(
        tmp_path / "scores.csv", index=False
    )
    desk.command = ["certify", tmp_path / "scores.csv"]
    desk.finish("--group", "half")
    counts = pd.DataFrame(desk.selected)["group"].value_counts().to_dict()
    assert counts == {name: group["selected"] for name, group in desk.certificate["groups"].items()}
    assert min(counts.values()) > 80
    assert desk.run() == 0


def test_an_estimate_by_sheets_and_its_extension(desk):
    desk.command = ["estimate", desk.examples / "scores.csv"]
    desk.finish()
    first = desk.certificate
    assert len(desk.finish("--budget", 600)) == 450
    share = list(desk.truth.values()).count("1") / len(desk.truth)
    assert first["low"] <= desk.certificate["low"] < share < desk.certificate["high"] < first["high"]


@pytest.mark.parametrize("command", [("certify", "scores.csv"), ("extract", "mentions.csv")])
def test_a_plan_before_any_label_and_from_a_folder_changes_no_audit(desk, command):
    def plan(*arguments):
        desk.command, desk.always = ["plan", *arguments], []
        assert desk.run() == 0, desk.said
        assert (desk.out / "plan.png").exists()
        desk.command, desk.always = [command[0], desk.examples / command[1]], ["--budget", 100, "--seed", 0]
        return pd.read_csv(desk.out / "plan.csv", index_col="budget")

    before = plan(desk.examples / command[1])
    desk.run()
    desk.fill(3)
    plan()
    desk.finish()
    state = (desk.out / "state" / "audit.json").read_bytes()
    after = plan(desk.out)
    assert (desk.out / "state" / "audit.json").read_bytes() == state
    assert after["low"].min() >= 0.98 * desk.certificate["selected"]
    assert desk.run(*desk.answers, "--budget", 300) == 0
    assert 0.9 * after.loc[300, "low"] < desk.certificate["selected"] < 1.1 * after.loc[300, "high"]
    assert before.loc[300, "low"] < desk.certificate["selected"]


def test_a_hopeless_budget_is_named_with_the_first_sheet(desk):
    assert desk.run("--precision", 0.99, "--budget", 50) == 3
    assert "cannot prove" in desk.said


def test_budget_zero_gives_the_ranking_alone_and_every_run_writes_it(desk):
    desk.command = ["extract", desk.examples / "mentions.csv"]
    for budget, status in ((0, 0), (100, 3)):
        (desk.out / "scores.csv").unlink(missing_ok=True)
        assert desk.run("--budget", budget) == status
        scores = pd.read_csv(desk.out / "scores.csv")
        assert len(scores) == len(desk.truth)
        assert (scores["statement"][:200].map(desk.truth) == "1").mean() > 0.9


def test_raw_posts_leave_their_mentions_and_evidence(desk, tmp_path):
    desk.command = ["extract", desk.examples / "posts.csv"]
    assert desk.run() == 2
    assert "--vocabulary" in desk.said
    assert desk.run("--vocabulary", desk.examples / "vocabulary.csv") == 3
    assert "posts gave nothing" in desk.said
    mentions = pd.read_csv(desk.out / "mentions.csv")
    assert list(mentions) == ["user", "post", "subject", "statement", "stance"]
    assert set(mentions["stance"]) == {1, -1}
    (tmp_path / "true.txt").write_text("\n".join(item for item, label in desk.truth.items() if label == "1"))
    assert desk.run("--answers", tmp_path / "true.txt", "--answers-complete") == 0
    assert all(label == desk.truth.get(item, "0") for item, label in desk.stored.items())
    evidence = desk.rows_of(desk.out / "evidence.csv")
    assert [row["statement"] for row in evidence] == [row["statement"] for row in desk.selected]
    assert {bool(row["quote"]) for row in evidence if row["supporters"] != "0"} == {True}


def test_exclusive_answers_are_never_both_selected_and_unused_columns_are_named(desk, tmp_path):
    votes = [
        (f"u{user}", pair, pair % 2 ^ ((pair * 7 + user * 3) % 11 < 2))
        for pair in range(400)
        for user in range(5)
    ]
    table = pd.DataFrame(votes, columns=["user", "subject", "value"]).assign(seconds=3)
    table.assign(statement=table["subject"].astype(str) + " is " + table["value"].astype(str)).to_csv(
        tmp_path / "votes.csv", index=False
    )
    desk.truth = {
        f"{pair} is {value}": str(int(value == pair % 2)) for pair in range(400) for value in (0, 1)
    }
    desk.command = ["extract", tmp_path / "votes.csv"]
    desk.run("--exclusive")
    assert "seconds" in desk.said
    settled = set()
    for item, label in desk.finish().items():
        assert item.split()[0] not in settled
        settled |= {item.split()[0]} if label == "1" else set()
    subjects = [row["statement"].split()[0] for row in desk.selected]
    assert len(subjects) == len(set(subjects)) > 380
