"""Rank articles by how likely they have a flaw that they are not tagged with, learning from the tagged ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from credflow.articles.corpus import OnPass, measured_blocks, scan_corpus, summarise
from credflow.articles.dumps.catalogue import Catalogue
from credflow.articles.dumps.site import page_address
from credflow.articles.dumps.sources import Sources
from credflow.articles.schema import FLAWS
from credflow.articles.templates import ALL_VARIANTS, BLP_VARIANTS, Templates
from credflow.errors import InputError
from credflow.flaws.model.adaptation import adapt
from credflow.flaws.model.members import Member, Model, fit_member
from credflow.flaws.model.training_data import draw_training, why_not_learnable
from credflow.flaws.names import parse_flaws, question
from credflow.flaws.report.held_out import accuracy, estimated_flawed
from credflow.flaws.report.reasons import describe
from credflow.flaws.saved import load_model

COLUMNS = ["id", "title", "score", "link", "stands_out", "other_tags", "question"]


@dataclass(frozen=True)
class Worklist:
    articles: pd.DataFrame
    """The articles without the tag, likeliest first, with the COLUMNS."""
    report: dict[str, Any]
    """How well held-out scores predict the tags, and what the corpus holds."""
    model: Model


@dataclass(frozen=True)
class Worklists:
    lists: dict[str, Worklist]
    skipped: dict[str, str]
    """For each flaw without a list, the reason."""
    model: Model


def _rank(
    catalogue: Catalogue,
    model: Model,
    local: Member | None,
    tags: dict[str, str],
    drawn: np.ndarray,
    top: int,
    on_pass: OnPass,
) -> tuple[dict[str, pd.DataFrame], np.ndarray]:
    """Return each flaw's list, and the log-odds of the drawn articles with and without `local`."""
    lacks_tag = {flaw: ~catalogue.tagged(tags[flaw], ALL_VARIANTS) for flaw in model.flaws}
    best: dict[str, pd.DataFrame] = {}
    drawn_numbers = np.flatnonzero(drawn)
    drawn_odds = np.empty((2, len(model.flaws), len(drawn_numbers)))
    progress = on_pass("Scoring", len(catalogue))
    for numbers, arrays in measured_blocks(catalogue, None, ["terms", "id", "title", "site", "banners"]):
        features, keys = arrays["features"], catalogue.title_keys[numbers]
        log_odds, parts, without_local = model.explain(features, arrays["terms"], keys, local)
        places = drawn_numbers.searchsorted(numbers[drawn[numbers]])
        drawn_odds[..., places] = np.array([log_odds, without_local])[..., drawn[numbers]]
        block = pd.DataFrame({name: arrays[name] for name in ("id", "title")}, numbers, dtype=str)
        block["link"] = pd.array(list(map(page_address, arrays["site"], arrays["title"])), str)
        block["other_tags"] = pd.array(arrays["banners"], str)
        for flaw, scores, own_parts in zip(model.flaws, expit(log_odds).round(6), parts, strict=True):
            # Once a list is full, only articles that can enter it need reasons.
            least = best[flaw]["score"].iloc[-1] if len(best.get(flaw, ())) == top else 0
            rows = lacks_tag[flaw][numbers] & (scores >= least)
            reasons = pd.array(describe(tags[flaw], features[rows], own_parts[rows]), str)
            merged = pd.concat([best.get(flaw), block[rows].assign(score=scores[rows], stands_out=reasons)])
            best[flaw] = merged.iloc[np.lexsort((merged.index, -merged["score"]))[:top]]
        if progress:
            progress(len(numbers))
    return best, drawn_odds


def _as_saved(flaws: list[str], saved: Model, templates: Templates) -> list[str]:
    """Return each flaw once, under the name that the saved model has for it, if it has one."""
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
    """List, for each flaw, the `top` likeliest articles that lack its tag, also in a BLP or section variant.

    `model` is a saved model to start from, or its folder. `flaws` are by default that model's. No article is
    scored by a learner that saw it, here or in the saved model's training.
    """
    if min(top, max_tagged, max_untagged, workers) < 1 or seed < 0:
        raise InputError("top, max_tagged, max_untagged and workers must be at least 1, and seed at least 0")
    saved = model if isinstance(model, Model) else Model([], []) if model is None else load_model(model)
    asked = parse_flaws(flaws or []) if flaws or not saved.flaws else saved.flaws
    custom = [flaw for flaw in asked if flaw not in FLAWS]
    scanning = scan_corpus(sources, scratch, asked=custom, workers=workers, on_pass=on_pass)
    # BLAS gets one thread, so that rounding does not depend on the machine's number of cores.
    with scanning as (catalogue, templates), threadpool_limits(1):
        tags = {flaw: templates.tag(flaw) for flaw in _as_saved(asked, saved, templates)}
        on_pass("Learning", None)
        drawn, training = draw_training(catalogue, tags, max_tagged, max_untagged, seed)
        reasons = {flaw: why_not_learnable(flaw, training, catalogue) for flaw in tags}
        note = f" (the saved model has only {', '.join(saved.flaws)})" if saved.flaws else ""
        skipped = {
            flaw: reason + note for flaw, reason in reasons.items() if reason and flaw not in saved.flaws
        }
        if not (usable := [flaw for flaw in tags if flaw not in skipped]):
            others = f". Nor can the other {len(skipped) - 1} be learnt" if len(skipped) > 1 else ""
            raise InputError(next(iter(skipped.values())) + others)
        local = fit_member(training, usable, seed, workers)
        adapted = adapt(saved, local, usable, training)
        local = local and adapted.members[-1]
        tables, log_odds = _rank(catalogue, adapted, local, tags, drawn, top, on_pass)
        corpus = summarise(catalogue, len(catalogue), BLP_VARIANTS)
        lists = {}
        for flaw, odds, saved_odds in zip(usable, *log_odds, strict=True):
            lacks_tag = ~catalogue.tagged(tags[flaw], ALL_VARIANTS)
            rows = training.labels[flaw] | training.untagged
            y, groups = training.labels[flaw][rows], training.groups[rows]
            held_out, untagged = accuracy(y, odds[rows], groups), int((lacks_tag & catalogue.untagged).sum())
            report = {
                "flaw": flaw,
                "question": question(flaw),
                "seed": seed,
                "listed": len(tables[flaw]),
                "ranked": int(lacks_tag.sum()),
                "held_out": held_out,
                "estimated_flawed": estimated_flawed(y, odds[rows], held_out, untagged),
            }
            if flaw in saved.flaws:
                report["local_weight"] = round(local.weights[flaw], 3) if local else 0
                report["saved_model_alone"] = accuracy(y, saved_odds[rows], groups)["auc"]
            articles = tables[flaw].reset_index(drop=True).assign(question=question(flaw))[COLUMNS]
            lists[flaw] = Worklist(articles, report | {"corpus": corpus}, adapted)
    return Worklists(lists, skipped, adapted)


def make_worklist(sources: Sources, flaw: str | None = None, **options: Any) -> Worklist:
    """Call `make_worklists` for one flaw, which may be left out if `model` has just one."""
    if flaw is not None and len(parse_flaws(flaw)) > 1:
        raise InputError(f"{flaw!r} is several flaws; make_worklists takes those")
    if flaw is None and (model := options.get("model")) is not None:
        options["model"] = model = model if isinstance(model, Model) else load_model(model)
        if len(model.flaws) > 1:
            raise InputError(f"name one of the model's flaws: {', '.join(model.flaws)}")
    (worklist,) = make_worklists(sources, flaw, **options).lists.values()
    return worklist
