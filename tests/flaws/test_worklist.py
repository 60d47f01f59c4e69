import json
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from credflow import InputError, PUClassifier
from credflow.articles import batches
from credflow.articles.dumps import Page, find_parts, write_dump
from credflow.articles.tags import read_tags
from credflow.articles.wikitext import Wikitext
from credflow.cli import app
from credflow.flaws import worklist
from credflow.flaws.worklist import make_worklist

EXAMPLE = Path(__file__).parents[2] / "examples" / "encyclopedia.xml.bz2"


@pytest.fixture(scope="module")
def pages():
    return list(find_parts(EXAMPLE)[0].pages())


@pytest.mark.parametrize("max_untagged", [100, 1000])
def test_every_untagged_article_is_listed_and_the_flawed_come_first(pages, max_untagged):
    listed = make_worklist(EXAMPLE, "unreferenced", max_untagged=max_untagged).articles
    untagged = {page.id: page.text for page in pages if not read_tags(Wikitext.parse(page.text)).has_banner}
    flawed = {page_id for page_id, text in untagged.items() if b"== References ==" not in text}
    assert sorted(listed["id"]) == sorted(untagged)
    assert listed["score"].is_monotonic_decreasing
    assert listed["id"][: len(flawed)].isin(flawed).mean() > 0.9
    assert listed["link"][0] == f"https://wiki.example.org/wiki/{listed['title'][0]}"
    assert listed["stands_out"][0].count("(typical") == 3


def test_no_model_scores_an_article_that_it_trained_on(monkeypatch):
    scored = []

    class Watchful(PUClassifier):
        def fit(self, X, y):
            self.seen_ = {row.tobytes() for row in X}
            return super().fit(X, y)

        def predict_proba(self, X):
            scored.extend(row.tobytes() in self.seen_ for row in X)
            return super().predict_proba(X)

    monkeypatch.setattr(worklist, "PUClassifier", Watchful)
    report = make_worklist(EXAMPLE, "unreferenced", max_untagged=150).report
    assert scored == [False] * (report["held_out"]["tagged"] + report["corpus"]["untagged"])


def test_a_short_list_streamed_in_small_batches_is_the_head_of_the_whole(monkeypatch):
    whole = make_worklist(EXAMPLE, "orphan", max_untagged=60).articles
    monkeypatch.setattr(batches, "BATCH_BYTES", 30_000)
    monkeypatch.setattr(worklist, "_BATCHES_SCORED_AT_ONCE", 2)
    pd.testing.assert_frame_equal(
        make_worklist(EXAMPLE, "Orphan", max_untagged=60, top=3).articles, whole[:3]
    )


def test_mistakes_are_named(tmp_path, pages):
    write_dump(pages[:30], tmp_path / "small.xml")
    with pytest.raises(InputError, match=r"cannot learn Refimprove: .* only \d distinct tagged"):
        make_worklist(tmp_path / "small.xml", "more citations needed")
    with pytest.raises(InputError, match="unknown flaw 'tone'; choose from advert"):
        make_worklist(EXAMPLE, "tone")


def test_the_command_s_worklist_feeds_certify(tmp_path, pages):
    write_dump((Page(page.id, f"={page.title}", page.text) for page in pages), tmp_path / "dump.xml")
    arguments = ["flaws", tmp_path / "dump.xml", "--flaw", "unreferenced", "--out", tmp_path / "list"]
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    assert "ROC AUC" in result.output
    assert json.loads((tmp_path / "list" / "report.json").read_text())["held_out"]["auc"] > 0.9
    assert not pd.read_csv(tmp_path / "list" / "worklist.csv")["title"].str.startswith("=").any()

    answers = pd.DataFrame(
        [(page.id, b"== References ==" not in page.text) for page in pages], columns=["id", "label"]
    )
    answers.to_csv(tmp_path / "answers.csv", index=False)
    arguments = [
        "certify",
        tmp_path / "list" / "worklist.csv",
        "--answers",
        tmp_path / "answers.csv",
        "--out",
        tmp_path / "audit",
    ]
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    selected = pd.read_csv(tmp_path / "audit" / "selected.csv", dtype={"id": str}).merge(answers, on="id")
    assert selected["label"].sum() >= 20
    assert selected["label"].mean() >= 0.9
