"""Rank a dump's untagged articles by how likely they have a flaw, learning from its tagged ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from credflow.articles.batches import OnPages
from credflow.articles.catalogue import make_catalogue
from credflow.articles.corpus import Corpus, draw_articles, measure_articles, measure_corpus
from credflow.articles.dumps import Sources, find_parts
from credflow.articles.schema import EXTRA_FEATURES, FEATURES, FLAWS
from credflow.articles.tags import template_role
from credflow.errors import InputError
from credflow.flaws.auc import deal_folds, influences, margin, placements, shortage
from credflow.flaws.classifier import PUClassifier
from credflow.flaws.ensemble import Ranks
from credflow.flaws.metrics import balanced_f1, balanced_precision

FOLDS = 5
_COLUMNS = FEATURES + EXTRA_FEATURES
_STANDOUTS = 3
_BATCHES_SCORED_AT_ONCE = 32

OnPass = Callable[[str, int | None], OnPages | None]
"""Told each pass's name and its number of pages, if known. It may return a function to tell of progress."""


@dataclass(frozen=True)
class Worklist:
    articles: pd.DataFrame
    """`id`, `title`, `score`, `link` and `stands_out`, likeliest first."""
    report: dict[str, Any]
    """How well held-out scores predict the tags, and what the corpus holds."""


def flaw_slug(name: str) -> str:
    """The flaw with this slug, name or template."""
    slug = template_role(name.encode())
    if slug not in FLAWS:
        raise InputError(f"unknown flaw {name!r}; choose from {', '.join(FLAWS)}")
    return slug


class _Standouts:
    """Names the features in which an article differs from untagged ones the way that tagged ones do."""

    def __init__(self, tagged: np.ndarray, untagged: np.ndarray) -> None:
        self.ranks = Ranks.fit(tagged, untagged)
        ranks = self.ranks.transform(untagged)
        self.centre = ranks.mean(axis=0)
        self.direction = self.ranks.transform(tagged).mean(axis=0) - self.centre
        self.typical = np.median(untagged, axis=0)
        standardised = StandardScaler().fit_transform(ranks)
        self.news = 1 - np.abs(standardised.T @ standardised / len(ranks))
        np.fill_diagonal(self.news, 0)

    def describe(self, values: np.ndarray) -> list[str]:
        pull = (self.ranks.transform(values) - self.centre) * self.direction * (values != self.typical)
        pull = np.maximum(pull, 0)
        phrases: list[list[str]] = [[] for _ in values]
        for _ in range(_STANDOUTS):
            columns = pull.argmax(axis=1)
            for row in np.flatnonzero(pull.max(axis=1) > 0):
                phrases[row].append(self._phrase(columns[row], values[row, columns[row]]))
            pull *= self.news[columns]  # A feature that says the same again is no news.
        return ["; ".join(row) for row in phrases]

    def _phrase(self, column: int, value: float) -> str:
        own, typical = (
            f"{number:.3g}" if abs(number) < 100 else f"{number:.0f}"
            for number in (value, self.typical[column])
        )
        return f"{_COLUMNS[column].replace('_', ' ')} {own} (typical {typical})"


def _score(models: list[PUClassifier], values: np.ndarray, fold_of_row: np.ndarray) -> np.ndarray:
    scores = np.empty(len(values))
    for fold in np.unique(fold_of_row):
        scores[fold_of_row == fold] = models[fold].predict_proba(values[fold_of_row == fold])[:, 1]
    return scores.round(6)


def _held_out_figures(y: np.ndarray, scores: np.ndarray, groups: np.ndarray) -> dict[str, Any]:
    auc, influence = influences(y, placements(y, scores))
    half = margin(influence, groups)
    recall, flagged = np.mean(scores[y] > 0.5), np.mean(scores[~y] > 0.5)
    figures = {
        "auc": auc,
        "auc_low": max(auc - half, 0.0),
        "auc_high": min(auc + half, 1.0),
        "recall": recall,
        "untagged_flagged": flagged,
        "balanced_precision": balanced_precision(recall, flagged),
        "balanced_f1": balanced_f1(recall, flagged),
    }
    sizes = {"tagged": int(y.sum()), "untagged": int((~y).sum()), "folds": FOLDS}
    return sizes | {name: round(float(value), 4) for name, value in figures.items()}


def _unseen_articles(
    corpus: Corpus, unseen: np.ndarray, workers: int, on_pages: OnPages | None
) -> Iterator[pd.DataFrame]:
    batches = measure_articles(corpus.catalogue, unseen, with_links=False, workers=workers, on_pages=on_pages)
    while tables := [batch.table for batch in islice(batches, _BATCHES_SCORED_AT_ONCE)]:
        table = pd.concat(tables)
        yield table.assign(in_links=corpus.in_links[table.index])


def _best(
    kept: pd.DataFrame | None, table: pd.DataFrame, scores: np.ndarray, standouts: _Standouts, top: int
) -> pd.DataFrame:
    """The `top` best of the rows kept so far and of these. Ties go to the earlier article."""
    table = table.assign(score=scores)
    if kept is not None and len(kept) == top:
        table = table[scores >= kept["score"].iloc[-1]]
    links = [
        site + quote(title.replace(" ", "_"), "/:(),")
        for site, title in zip(table["site"], table["title"], strict=True)
    ]
    rows = table[["id", "title", "score"]].assign(
        link=links, stands_out=standouts.describe(table[_COLUMNS].to_numpy())
    )
    merged = rows if kept is None else pd.concat([kept, rows])
    return merged.iloc[np.lexsort((merged.index, -merged["score"]))[:top]]


def make_worklist(
    sources: Sources,
    flaw: str,
    *,
    top: int = 100_000,
    max_tagged: int = 5000,
    max_untagged: int = 50_000,
    seed: int = 0,
    workers: int = 1,
    on_pass: OnPass = lambda name, pages: None,
) -> Worklist:
    """The `top` likeliest untagged articles. Memory holds the training draw and the list, never the text.

    One model is trained per fold of the draw. A drawn article is scored by the model that held out its whole
    group, and any other article by one of the same models, so that all scores share a scale.
    """
    flaw = flaw_slug(flaw)
    catalogue = make_catalogue(find_parts(sources), workers, on_pass("Reading tags", None))
    is_tagged = catalogue.flaws[:, list(FLAWS).index(flaw)]
    drawn = draw_articles(catalogue, {flaw: max_tagged}, max_untagged, seed)
    _require_enough(flaw, is_tagged[drawn], np.flatnonzero(drawn))  # Before the costly pass, and again after.
    corpus = measure_corpus(catalogue, drawn, workers, on_pass("Measuring articles", catalogue.pages))
    table = corpus.table
    values, y, groups = table[_COLUMNS].to_numpy(), table[flaw].to_numpy(), table["group"].to_numpy()
    _require_enough(flaw, y, groups)

    rng = np.random.default_rng(seed)
    fold_of_row = deal_folds(y, groups, FOLDS, rng)
    models = [
        PUClassifier(random_state=state).fit(values[fold_of_row != fold], y[fold_of_row != fold])
        for fold, state in enumerate(rng.integers(2**31, size=FOLDS).tolist())
    ]
    scores = _score(models, values, fold_of_row)
    standouts = _Standouts(values[y], values[~y])
    kept = _best(None, table[~y], scores[~y], standouts, top)

    unseen = catalogue.untagged & ~drawn
    if unseen.any():
        for batch in _unseen_articles(corpus, unseen, workers, on_pass("Scoring the rest", catalogue.pages)):
            batch_scores = _score(models, batch[_COLUMNS].to_numpy(), batch.index.to_numpy() % FOLDS)
            kept = _best(kept, batch, batch_scores, standouts, top)
    held_out = _held_out_figures(y, scores, groups)
    report = {"flaw": flaw, "seed": seed, "listed": len(kept), "held_out": held_out, "corpus": corpus.summary}
    return Worklist(kept.reset_index(drop=True).astype({"link": str, "stands_out": str}), report)


def _require_enough(flaw: str, y: np.ndarray, groups: np.ndarray) -> None:
    if reason := shortage(y, groups, FOLDS):
        raise InputError(f"cannot learn {FLAWS[flaw]}: the dump gives {reason}")
