import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from credflow import InputError
from credflow.articles.dumps.pages import write_dump
from credflow.articles.features.formulas import measure_pages
from credflow.articles.features.terms import TERM_BITS
from credflow.articles.schema import ALL_FEATURES
from credflow.articles.wikitext import Wikitext
from credflow.flaws.model import members as model_module
from credflow.flaws.model.adaptation import local_weight
from credflow.flaws.saved import load_model, save_model
from credflow.flaws.worklist import make_worklist, make_worklists

VERSION_1 = Path(__file__).with_name("version_1")


@pytest.fixture(scope="module")
def saved(tmp_path_factory, pages):
    """The folder of a model of the first half of the articles."""
    folder = tmp_path_factory.mktemp("saved")
    write_dump(pages[:300], folder / "dump.xml")
    save_model(
        make_worklists(folder / "dump.xml", ["unreferenced", "refimprove"]).model, folder / "model.npz"
    )
    return folder


def with_tags(pages, count):
    """The pages with only so many Unreferenced tags, and with none of another kind if that is 0."""
    kept = [page.id for page in pages if b"{{Unreferenced" in page.text][:count]
    tag = rb"\{\{Unreferenced.*?\}\}" if count else rb"\{\{[\w ]+\|date.*?\}\}"
    return [page if page.id in kept else replace(page, text=re.sub(tag, b"", page.text)) for page in pages]


def true_auc(articles, pages):
    flawed = [page.id for page in pages if b"== References ==" not in page.text]
    return roc_auc_score(articles["id"].isin(flawed), articles["score"])


@pytest.mark.parametrize("count", [0, 1, 2, 5, 20])
def test_a_saved_model_ranks_new_articles_with_any_number_of_tags(tmp_path, saved, pages, count):
    write_dump(with_tags(pages[300:], count), tmp_path / "new.xml")
    worklist = make_worklist(tmp_path / "new.xml", "Unsourced", model=saved)
    report = json.loads(json.dumps(worklist.report, allow_nan=False))
    assert true_auc(worklist.articles, pages) > 0.98
    assert report["held_out"]["tagged"] == count
    assert (report["held_out"]["auc"] is None) == (report["saved_model_alone"] is None) == (count == 0)
    assert (report["estimated_flawed"] is None) == (count < 10)
    assert count in (0, 20) or report["held_out"]["auc_low"] < 0.6


def test_local_tags_overrule_a_saved_model(tmp_path, saved, pages):
    swapped = [
        replace(
            page,
            text=page.text.replace(b"{{Unreferenced", b"{{Tone")
            .replace(b"{{Primary sources", b"{{Unreferenced")
            .replace(b"{{Wikify", b"{{Unreferenced"),
        )
        for page in pages
    ]
    write_dump(swapped, tmp_path / "new.xml")
    report = make_worklist(tmp_path / "new.xml", "unreferenced", model=saved).report
    assert report["held_out"]["auc"] > report["saved_model_alone"] + 0.2


@pytest.mark.parametrize(("tagged", "margin"), [(20, 0.4), (200, 0.15)])
def test_the_better_of_two_models_gets_the_weight(tagged, margin):
    rng = np.random.default_rng(0)
    y = np.arange(1000) < tagged
    telling, noise = rng.normal(4 * y - 2, 2), rng.normal(0, 2, len(y))
    assert local_weight(telling, noise, y) < margin and local_weight(noise, telling, y) > 1 - margin


def test_one_article_is_enough_and_the_flaws_are_the_model_s(tmp_path, saved):
    (tmp_path / "Ash.txt").write_text("Ash is a village. It was first recorded in 1820.")
    worklists = make_worklists(tmp_path / "Ash.txt", model=saved)
    assert {flaw: len(one.articles) for flaw, one in worklists.lists.items()} == {
        "unreferenced": 1,
        "refimprove": 1,
    }
    with pytest.raises(InputError, match="the saved model has only unreferenced, refimprove"):
        make_worklist(tmp_path / "Ash.txt", "advert", model=saved)
    (tmp_path / "Ash.txt").write_text("{{Unreferenced}} Ash is a village.")
    assert make_worklist(tmp_path / "Ash.txt", "unreferenced", model=saved).articles.empty


def test_an_adapted_model_is_saved_whole(tmp_path, saved, pages):
    write_dump(pages[300:], tmp_path / "new.xml")
    adapted = make_worklists(
        tmp_path / "new.xml", ["unreferenced", "Tone", "primary_sources"], model=saved
    ).model
    save_model(adapted, tmp_path / "model.npz")
    loaded = load_model(tmp_path)
    assert (loaded.flaws, len(loaded.members)) == (["unreferenced", "primary_sources"], 2)
    rows, keys = (
        np.random.default_rng(0).exponential(5, (50, len(ALL_FEATURES))),
        np.arange(50, dtype=np.uint64),
    )
    terms = np.random.default_rng(0).integers(256, size=(50, TERM_BITS // 8), dtype=np.uint8)
    np.testing.assert_equal(loaded.explain(rows, terms, keys), adapted.explain(rows, terms, keys))


@pytest.mark.parametrize("later_features", [[], ["added_later"]])
def test_a_model_of_format_version_1_gives_the_scores_that_it_gave(monkeypatch, later_features):
    monkeypatch.setattr(model_module, "ALL_FEATURES", [*later_features, *ALL_FEATURES])
    stored = pd.read_csv(VERSION_1 / "scores.csv")
    rows = stored.reindex(columns=model_module.ALL_FEATURES, fill_value=7).to_numpy(float)
    model = load_model(VERSION_1)
    terms = measure_pages(("", Wikitext.parse(text.encode())) for text in stored["text"]).terms
    log_odds, parts, _ = model.explain(rows, terms, np.arange(len(rows), dtype=np.uint64))
    np.testing.assert_allclose(log_odds.T, stored[model.flaws], atol=1e-5)
    assert parts.shape[2] == rows.shape[1]


def test_a_model_of_format_version_1_ranks_articles(tmp_path, pages):
    write_dump(with_tags(pages[300:], 0), tmp_path / "new.xml")
    assert (
        true_auc(make_worklist(tmp_path / "new.xml", "unreferenced", model=VERSION_1).articles, pages) > 0.95
    )


def manifest_with(**changes):
    def change(array):
        return np.frombuffer(json.dumps(json.loads(array.tobytes()) | changes).encode(), np.uint8)

    return change


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("manifest", manifest_with(version=2), "format version 2.*upgrade"),
        ("manifest", manifest_with(members=[]), "damaged"),
        (
            "manifest",
            lambda text: np.frombuffer(text.tobytes().replace(b'"lix"', b'"new"'), np.uint8),
            "feature 'new'",
        ),
        ("manifest", lambda _: np.array([{}]), "damaged.*allow_pickle"),
        ("0/0/0/features", lambda features: features[::-1], "damaged"),
        ("0/0/0/features", lambda features: features | 0x4000, "damaged"),
        ("0/0/0/sizes", lambda sizes: sizes + 2, "damaged"),
        ("0/0/network/hidden", lambda weights: weights * np.nan, "damaged"),
        ("0/term_bits", lambda bits: bits + TERM_BITS, "damaged"),
        ("0/folds", lambda folds: folds + 5, "damaged"),
        ("0/quantiles", lambda quantiles: quantiles[:, 1:], "damaged"),
    ],
)
def test_a_file_that_is_no_sound_model_is_refused(tmp_path, name, change, message):
    with np.load(VERSION_1 / "model.npz") as arrays:
        np.savez(tmp_path / "model.npz", **dict(arrays) | {name: change(arrays[name])})
    with pytest.raises(InputError, match=message):
        load_model(tmp_path)


def test_a_missing_or_cut_model_is_named(tmp_path):
    with pytest.raises(InputError, match="no saved model at"):
        load_model(tmp_path)
    whole = (VERSION_1 / "model.npz").read_bytes()
    for content in (b"", whole[:-100], whole[:5000] + bytes(50) + whole[5050:]):
        (tmp_path / "model.npz").write_bytes(content)
        with pytest.raises(InputError, match=r"model\.npz is damaged"):
            load_model(tmp_path)
