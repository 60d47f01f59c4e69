"""Rank articles by how likely they have a flaw that they are not tagged with, learning from the tagged ones."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from credflow.articles.corpus import OnPass, measured_blocks, scan_corpus, summarise
from credflow.articles.dumps.catalogue import Catalogue
from credflow.articles.dumps.site import page_address
from credflow.articles.dumps.sources import Sources
from credflow.articles.schema import FLAWS
from credflow.articles.templates import Templates
from credflow.errors import InputError
from credflow.flaws.model.adaptation import adapt
from credflow.flaws.model.members import Member, Model, Training, fit_member
from credflow.flaws.model.training import draw_training, why_not_learnable
from credflow.flaws.names import parse_flaws, question
from credflow.flaws.report.held_out import estimated_flawed, held_out_figures
from credflow.flaws.report.reasons import Reasons
from credflow.flaws.saved import load_model

COLUMNS = ["id", "title", "score", "link", "stands_out", "other_tags", "question"]


@dataclass(frozen=True)
class Worklist:
    articles: pd.DataFrame
    """COLUMNS, likeliest first."""
    report: dict[str, Any]
    """How well held-out scores predict the tags, and what the corpus holds."""
    model: Model


@dataclass(frozen=True)
class Worklists:
    lists: dict[str, Worklist]
    skipped: dict[str, str]
    """For each flaw without a list, the reason."""
    model: Model


class _Best:
    """The `top` best of the rows added. Ties go to the earlier article."""

    def __init__(self, top: int) -> None:
        self.top, self.threshold = top, -np.inf
        self._blocks: list[pd.DataFrame] = []

    def add(self, rows: pd.DataFrame) -> None:
        self._blocks.append(rows)
        if sum(map(len, self._blocks)) >= 2 * self.top:
            self._blocks = [self.table()]
            self.threshold = self._blocks[0]["score"].iloc[-1]

    def table(self) -> pd.DataFrame:
        merged = pd.concat(self._blocks)
        return merged.iloc[np.lexsort((merged.index, -merged["score"]))[: self.top]]


def _rank(
    catalogue: Catalogue,
    model: Model,
    local: Member | None,
    tags: dict[str, str],
    drawn: np.ndarray,
    top: int,
    on_pass: OnPass,
) -> tuple[list[pd.DataFrame], np.ndarray]:
    """Each flaw's list; and the log-odds of the drawn articles, with and without `local`."""
    is_tagged = [catalogue.tagged(tags[flaw]) for flaw in model.flaws]
    best = [_Best(top) for _ in model.flaws]
    drawn_numbers = np.flatnonzero(drawn)
    drawn_odds = np.empty((2, len(model.flaws), len(drawn_numbers)))
    progress = on_pass("Scoring", len(catalogue))
    for numbers, arrays in measured_blocks(catalogue, None, ["terms", "id", "title", "site", "banners"]):
        log_odds, parts, without_local = model.explain(
            arrays["features"], arrays["terms"], catalogue.title_keys[numbers], local
        )
        is_drawn = drawn[numbers]
        drawn_odds[..., drawn_numbers.searchsorted(numbers[is_drawn])] = np.array([log_odds, without_local])[
            ..., is_drawn
        ]
        links = list(map(page_address, arrays["site"], arrays["title"]))
        columns = {
            "id": arrays["id"],
            "title": arrays["title"],
            "link": links,
            "other_tags": arrays["banners"],
        }
        block, reasons = pd.DataFrame(columns, numbers, dtype=str), Reasons(arrays["features"])
        for place, scores in enumerate((0.5 + 0.5 * np.tanh(log_odds / 2)).round(6)):
            rows = np.flatnonzero(~is_tagged[place][numbers] & (scores >= best[place].threshold))
            words = pd.array(reasons.describe(rows, parts[place, rows]), str)
            best[place].add(block.iloc[rows].assign(score=scores[rows], stands_out=words))
        if progress:
            progress(len(numbers))
    return [rows.table().reset_index(drop=True) for rows in best], drawn_odds


def _figures(flaw: str, training: Training, log_odds: np.ndarray, untagged: int) -> dict[str, Any]:
    rows = training.labels[flaw] | training.untagged
    y, log_odds = training.labels[flaw][rows], log_odds[rows]
    return {
        "held_out": held_out_figures(y, log_odds, training.groups[rows]),
        "estimated_flawed": estimated_flawed(y, log_odds, untagged),
    }


def _as_saved(flaws: list[str], saved: Model, templates: Templates) -> list[str]:
    """Each flaw once, under the name that the saved model has for it, if any."""
    names = {templates.tag(flaw): flaw for flaw in reversed(saved.flaws)}
    for flaw in flaws:
        tag = templates.tag(flaw)
        names.setdefault(tag, tag if tag in FLAWS else flaw)
    return list(dict.fromkeys(names[templates.tag(flaw)] for flaw in flaws))


def make_worklists(
    sources: Sources,
    flaws: str | Iterable[str] | None = None,
    *,
    model: Model | str | Path | None = None,
    top: int = 100_000,
    max_tagged: int = 5000,
    max_untagged: int = 50_000,
    seed: int = 0,
    workers: int = 1,
    scratch: str | Path | None = None,
    on_pass: OnPass = lambda name, pages: None,
) -> Worklists:
    """For each flaw, the `top` likeliest articles that lack its tag. All are measured once, into `scratch`.

    `model` is a saved model to start from, or its folder. `flaws` are by default that model's. No article is
    scored by a learner that saw it, here or in the saved model's training.
    """
    if min(top, max_tagged, max_untagged, workers) < 1 or seed < 0:
        raise InputError("top, max_tagged, max_untagged and workers must be at least 1, and seed at least 0")
    saved = model if isinstance(model, Model) else Model([], []) if model is None else load_model(model)
    asked = parse_flaws(flaws or []) if flaws or not saved.flaws else saved.flaws
    # One BLAS thread, so that rounding does not depend on the machine's cores.
    with tempfile.TemporaryDirectory(prefix=".credflow-", dir=scratch) as folder, threadpool_limits(1):
        custom = [flaw for flaw in asked if flaw not in FLAWS]
        catalogue, templates = scan_corpus(
            sources, Path(folder), asked=custom, workers=workers, on_pass=on_pass
        )
        tags = {flaw: templates.tag(flaw) for flaw in _as_saved(asked, saved, templates)}
        on_pass("Learning", None)
        drawn, training = draw_training(catalogue, tags, max_tagged, max_untagged, seed)
        reasons = {
            flaw: why_not_learnable(flaw, training, catalogue) for flaw in tags if flaw not in saved.flaws
        }
        note = f" (the saved model has only {', '.join(saved.flaws)})" if saved.flaws else ""
        skipped = {flaw: reason + note for flaw, reason in reasons.items() if reason}
        if not (usable := [flaw for flaw in tags if flaw not in skipped]):
            others = f". Nor can the other {len(skipped) - 1} be learnt" if len(skipped) > 1 else ""
            raise InputError(next(iter(skipped.values())) + others)
        local = fit_member(training, usable, seed, workers)
        adapted = adapt(saved, local, usable, training)
        local = local and adapted.members[-1]
        tables, log_odds = _rank(catalogue, adapted, local, tags, drawn, top, on_pass)
        corpus = summarise(catalogue, len(catalogue))
        lists = {}
        for place, (flaw, table) in enumerate(zip(usable, tables, strict=True)):
            lacks_tag = ~catalogue.tagged(tags[flaw])
            untagged = int((lacks_tag & catalogue.untagged).sum())
            report = {
                "flaw": flaw,
                "question": question(flaw),
                "seed": seed,
                "listed": len(table),
                "ranked": int(lacks_tag.sum()),
            }
            report |= _figures(flaw, training, log_odds[0, place], untagged)
            if flaw in saved.flaws:
                report["local_weight"] = round(local.weights[flaw], 3) if local else 0
                report["saved_model_alone"] = _figures(flaw, training, log_odds[1, place], untagged)[
                    "held_out"
                ]["auc"]
            lists[flaw] = Worklist(
                table.assign(question=question(flaw))[COLUMNS], report | {"corpus": corpus}, adapted
            )
    return Worklists(lists, skipped, adapted)


def make_worklist(sources: Sources, flaw: str | None = None, **options: Any) -> Worklist:
    """`make_worklists` for one flaw, which may be left out if `model` has just one."""
    if flaw is not None and len(parse_flaws(flaw)) > 1:
        raise InputError(f"{flaw!r} is several flaws; make_worklists takes those")
    if flaw is None and (model := options.get("model")) is not None:
        options["model"] = model = model if isinstance(model, Model) else load_model(model)
        if len(model.flaws) > 1:
            raise InputError(f"name one of the model's flaws: {', '.join(model.flaws)}")
    (worklist,) = make_worklists(sources, flaw, **options).lists.values()
    return worklist
