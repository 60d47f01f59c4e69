"""`certify` and `extract` with a ranking that is learned from the items' own columns."""

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import credflow
from credflow.certification.oracle import CountedOracle
from credflow.cli import app
from credflow.errors import InputError
from credflow.learning import text_vectors
from credflow.learning.columns import item_regression, learned_columns
from credflow.learning.learner import ActiveLearner

TOPICS = [[f"{topic}{letter}word" for letter in "abcdefgh"] for topic in ("cat", "bus", "tax", "jam", "sun")]


def texts(size=1200, seed=0):
    """Each text has four words of one topic and two of any. Those of the first topic are true."""
    rng = np.random.default_rng(seed)
    topic = rng.integers(len(TOPICS), size=size)
    words = ([*rng.choice(TOPICS[own], 4), *rng.choice(np.ravel(TOPICS), 2)] for own in topic)
    table = pd.DataFrame({"id": [f"t{n:05}" for n in range(size)], "text": map(" ".join, words)})
    return table, topic == 0


TABLE, TRUTH = texts()


def learned(scores=None, learn=TABLE[["text"]], truth=TRUTH, **options):
    return credflow.certify(scores, truth.__getitem__, learn=learn, **{"budget": 100, "seed": 0} | options)


def found(result, truth=TRUTH):
    assert truth[result.selected].mean() >= 0.9
    return truth[result.selected].sum() / truth.sum()


def test_text_alone_returns_far_more_than_the_budget():
    result = learned()
    assert found(result) > 0.8 and result.labels_used <= 100
    assert result.scores[TRUTH].mean() > 0.8 > 0.3 > result.scores[~TRUTH].mean()


def test_several_scores_are_combined():
    rng = np.random.default_rng(0)
    truth = rng.random(6000) < 0.3
    models = pd.DataFrame(rng.normal(1.5 * truth[:, None] * [1, 1, 1, -1, 0]), columns=list("abcde"))
    models.loc[::50, "b"] = np.nan
    alone = credflow.certify(models["a"], truth.__getitem__, budget=300, seed=0)
    assert found(learned(None, models, truth, budget=300), truth) > 2 * found(alone, truth)


def test_categories_are_learned():
    kind = np.random.default_rng(0).choice(list("abcdef"), 3000)
    truth = np.isin(kind, ["b", "e"])
    assert found(learned(None, {"kind": kind}, truth), truth) > 0.9


@pytest.mark.parametrize("low_is_best", [False, True])
def test_a_useless_column_leaves_the_order_of_a_good_score(low_is_best):
    rng = np.random.default_rng(1)
    truth = rng.random(len(TABLE)) < 0.6
    scores = rng.normal(2.5 * truth)
    result = learned(-scores if low_is_best else scores, truth=truth, budget=150, low_is_best=low_is_best)
    unlabelled = np.setdiff1d(np.argsort(scores), list(result.labels), assume_unique=True)
    assert (np.diff(result.scores[unlabelled]) > 0).all()


def test_text_improves_on_a_weak_score():
    scores = np.random.default_rng(0).normal(1.0 * TRUTH)
    assert found(learned(scores, budget=120)) > 0.8


def test_where_nothing_can_be_certified_the_labels_go_to_finding_true_items():
    truth = TRUTH & (np.random.default_rng(0).random(len(TRUTH)) < 0.6)
    assert truth[learned(truth=truth, budget=150).selected].sum() > 0.45 * 150


def test_recall_groups_known_labels_and_extension():
    assert TRUTH[learned(recall=0.8, budget=200).selected].sum() >= 0.8 * TRUTH.sum()
    known = {at: bool(TRUTH[at]) for at in range(60)}
    first = learned(groups=np.arange(len(TABLE)) % 2, known=known, budget=60)
    more = first.extend(TRUTH.__getitem__, 160)
    assert found(more) > 0.8 and set(first.selected) <= set(more.selected)


@pytest.mark.parametrize("batches", [1, 2, 3, 4, 10])
@pytest.mark.parametrize("scored", [False, True])
def test_training_respects_the_limit_on_batches(batches, scored):
    kind = pd.DataFrame({"kind": np.where(TRUTH, "a", "b")})
    scores = np.random.default_rng(0).normal(1.0 * TRUTH) if scored else None
    oracle = CountedOracle(TRUTH.__getitem__, len(TRUTH), 100, most_batches=batches)
    ActiveLearner(item_regression(len(TRUTH), scores, learned_columns(kind, scored))).learn(oracle, 0)
    if batches <= 3:
        assert oracle.batches == (batches == 3 or not scored)
    else:
        assert 0 < oracle.batches < batches


def test_training_resumes_from_any_batch():
    learner = ActiveLearner(item_regression(len(TABLE), None, learned_columns(TABLE[["text"]], False)))
    asked = []
    whole = learner.learn(CountedOracle(lambda at: asked.append(at) or TRUTH[at], len(TRUTH), 100), 0)
    for done in range(1, len(asked) + 1):
        oracle = CountedOracle(TRUTH.__getitem__, len(TRUTH), 100)
        for batch in asked[:done]:
            oracle(batch)
        assert np.array_equal(learner.learn(oracle, 0).priority, whole.priority)


def test_a_table_is_matched_to_the_scores_by_its_index():
    scores = pd.Series(np.random.default_rng(0).normal(1.0 * TRUTH), TABLE["id"])
    table = TABLE.set_index("id")
    assert np.array_equal(learned(scores, table).selected, learned(scores, table[::-1]).selected)


@pytest.mark.parametrize(
    "column",
    [
        ["a b", "c d", "a c"],
        ["", "", "only one"] * 10 + [None],
        [f"猫が好きです{n}" for n in range(40)],
        [f"{'!' * n}" for n in range(40)],
        [True, False] * 20,
        pd.date_range("2020-01-01", periods=40).tolist(),
        np.random.default_rng(0).normal(size=(40, 30)),
        ["a single item"],
    ],
)
def test_odd_columns_give_finite_scores(column):
    result = learned(None, column, np.arange(len(column)) % 2 == 0, budget=min(len(column) // 2, 12))
    assert np.isfinite(result.scores).all() and len(result.scores) == len(column)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"learn": None}, "give scores"),
        ({"learn": "text"}, "must be a pandas"),
        ({"learn": pd.DataFrame()}, "a row for each item"),
        ({"learn": ["same"] * 9}, "same for every item"),
        ({"scores": [1, 2, 3]}, "one value for each of the 3 items"),
        ({"scores": [1, 2], "learn": None, "embeddings": "model"}, "needs --learn"),
        ({"learn": [1, 2, 3], "embeddings": "model"}, "embeddings are for text"),
    ],
)
def test_bad_arguments_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        learned(**options)


def test_smoothing_agrees_with_a_slow_reference():
    def unit(vector):
        return vector / np.linalg.norm(vector)

    vectors = np.random.default_rng(0).normal(size=(60, 5)).astype(np.float32)
    centre = np.mean([unit(row) for row in vectors], axis=0)
    rows = [unit(unit(row) - centre) for row in vectors]
    nearest = [sorted(rows, key=lambda other: -other @ row)[: text_vectors.NEIGHBOURS] for row in rows]
    expected = [unit(row + unit(np.mean(near, axis=0))) for row, near in zip(rows, nearest, strict=True)]
    assert np.allclose(text_vectors.smooth(vectors), expected, atol=1e-5)


def test_texts_outside_the_sample_get_the_vectors_of_their_copies(monkeypatch):
    monkeypatch.setattr(text_vectors, "SAMPLE_SIZE", 100)
    monkeypatch.setattr(text_vectors, "BLOCK_SIZE", 70)
    column = np.array([*TABLE["text"][:150]] * 2 + [""] * 150, dtype=object)
    vectors = text_vectors.ngram_vectors(column)
    assert np.allclose(vectors[:150], vectors[150:300], atol=1e-5) and not vectors[300:].any()


def test_extract_learns_from_the_text_of_mentions_or_of_statements():
    mentions = TABLE.rename(columns={"id": "statement", "text": "claim"}).assign(user="one")
    truth = pd.Series(TRUTH, TABLE["id"])

    def run(table, **options):
        return credflow.extract(table, truth.loc.__getitem__, budget=120, seed=0, **options).selected

    from_mentions = run(mentions, learn="claim")
    from_statements = run(
        mentions[["statement", "user"]], statements=mentions[["statement", "claim"]], learn=["claim"]
    )
    assert (
        min(truth[from_mentions].sum(), truth[from_statements].sum()) > 150 > 3 * truth[run(mentions)].sum()
    )
    with pytest.raises(InputError, match="cannot learn from 'body'"):
        run(mentions, learn="body")


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def files(tmp_path):
    TABLE.to_csv(tmp_path / "items.csv", index=False)
    TABLE[["id"]].assign(label=TRUTH * 1).to_csv(tmp_path / "answers.csv", index=False)
    return tmp_path / "items.csv", tmp_path / "answers.csv", tmp_path / "audit"


def test_sheets_give_what_python_gives_and_reuse_the_vectors(files, monkeypatch):
    items, _, out = files
    expected = TABLE["id"][learned().selected]
    status = command(
        "certify", items, "--learn", "Text", "--budget", 100, "--seed", 0, "--out", out
    ).exit_code
    monkeypatch.setattr(text_vectors, "ngram_vectors", None)
    for _ in range(10):
        if status != 3:
            break
        sheet = pd.read_csv(out / "to_label.csv")
        sheet.assign(label=sheet["id"].isin(TABLE["id"][TRUTH]) * 1).to_csv(out / "to_label.csv", index=False)
        status = command("certify", items, "--out", out).exit_code
    selected = pd.read_csv(out / "selected.csv")
    assert status == 0 and set(selected["id"]) == set(expected) and "text" in selected
    assert pd.read_csv(out / "scores.csv").set_index("id")["score"][expected].min() > 0.2
    assert command("plan", out).exit_code == 0


def test_new_rows_form_a_part_and_new_columns_start_an_attempt(files):
    items, answers, out = files
    options = ["--answers", answers, "--seed", 0, "--out", out]
    table = TABLE.assign(kind=np.where(TRUTH, "a", "b"))
    table[:1000].to_csv(items, index=False)
    assert command("certify", items, "--learn", "text", "--budget", 100, *options).exit_code == 0
    table.to_csv(items, index=False)
    assert "200 new or edited rows" in command("certify", items, "--budget", 140, *options).output
    assert (pd.read_csv(out / "selected.csv")["id"] >= "t01000").sum() > 25
    assert "columns to learn from changed" in command("certify", items, "--learn", "kind", *options).output
    assert len(json.loads((out / "certificate.json").read_text())["attempts"]) == 2


def test_the_commands_name_what_is_missing(files):
    items, _, out = files
    assert "--learn COLUMN" in str(command("certify", items, "--out", out).exception)
    assert "cannot learn from 'body'" in str(
        command("certify", items, "--learn", "body", "--out", out).exception
    )
    assert "nothing to forecast from" in str(
        command("plan", items, "--learn", "text", "--out", out).exception
    )
