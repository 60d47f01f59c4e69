"""Render a worklist for an editor: its report as sentences, and its first rows as HTML and as wikitext."""

import html
import re
from pathlib import Path
from string import Template
from typing import Any

import pandas as pd

from credflow.articles.dumps.site import is_english, language_name
from credflow.flaws.names import label
from credflow.flaws.report.held_out import ENOUGH_TAGGED, LEAST_AUC_TO_ESTIMATE

# More rows would be slow to sort in a browser, and to save on a wiki.
HTML_ROWS, WIKITEXT_ROWS = 2000, 500

_WIKI_MARKUP = re.compile(r"[][{}|<>&\n\r]|''+|~~~+|__+|!!|://")
_NOT_IN_TITLES = re.compile(r"[][{}|<>#\n\r]|~~~|%[0-9A-Fa-f]{2}|&\w+;")


def findings(report: dict[str, Any]) -> list[str]:
    """Say how accurate the list is, and how many articles may have the flaw."""
    held_out, estimate, name = report["held_out"], report["estimated_flawed"], label(report["flaw"])
    if held_out["auc"] is None:
        missing = "untagged" if held_out["tagged"] else f"tagged {name}"
        lines = [f"No article here is {missing}, so the model's accuracy on them cannot be measured."]
    else:
        alone = report.get("saved_model_alone")
        lines = [
            f"Held out, on {held_out['tagged']:,} tagged {name} and {held_out['untagged']:,} untagged: "
            f"ROC AUC {held_out['auc']:.3f} (95% interval {held_out['auc_low']:.3f} to {held_out['auc_high']:.3f})"
            + ("." if alone is None else f"; the saved model alone has {alone:.3f}."),
            f"A score above 0.5 finds {held_out['recall']:.0%} of the tagged "
            f"and flags {held_out['untagged_flagged']:.0%} of the untagged.",
        ]
    if estimate:
        lines.append(
            f"An estimated {estimate['articles']:,} of the {estimate['of_untagged']:,} untagged articles have the "
            f"flaw ({estimate['low']:,} to {estimate['high']:,})."
        )
    elif min(held_out["tagged"], held_out["untagged"]) < ENOUGH_TAGGED:
        lines.append("The tags here are too few to estimate how many untagged articles have the flaw.")
    else:
        lines.append(
            "The model is too weak to estimate how many untagged articles have the flaw (the AUC's interval "
            f"reaches below {LEAST_AUC_TO_ESTIMATE}). `credflow estimate` can measure that from a labelled sample."
        )
    if report["corpus"]["partial"] and report["flaw"] == "orphan":
        lines.append("Warning: this dump is partial, so its in-links are a poor guide to orphans.")
    return lines


def caveats(reports: list[dict[str, Any]]) -> list[str]:
    """Return the assumptions and warnings that apply to all the lists of one run."""
    estimates = [report["estimated_flawed"] for report in reports if report["estimated_flawed"]]
    lines = [f"An estimate assumes that {estimates[0]['assumption']}."] if estimates else []
    if not is_english(language := reports[0]["corpus"]["language"]):
        lines.append(
            f"Warning: this wiki is in {language_name(language)}. The word lists, headings and template names "
            "that credflow knows are English, so many features and reasons mean little here."
        )
    return lines


def _extent(shown: int, report: dict[str, Any]) -> str:
    extent = f"The likeliest {shown:,} of" if shown < report["ranked"] else "All"
    rest = " worklist.csv has more." if report["listed"] > shown else ""
    return (
        f"{extent} {report['ranked']:,} articles without the tag {label(report['flaw'])}.{rest} "
        "A score ranks the articles; it is not the chance that one has the flaw."
    )


def as_html(articles: pd.DataFrame, report: dict[str, Any]) -> str:
    head = articles[:HTML_ROWS]
    columns = (
        map(html.escape, head[name].tolist()) for name in ("title", "link", "stands_out", "other_tags")
    )
    rows = (
        f'<tr><td>{rank}<td><a href="{link}">{title}</a><td>{score:.3f}<td>{reasons}<td>{tags}</tr>'
        for rank, (score, title, link, reasons, tags) in enumerate(
            zip(head["score"].tolist(), *columns, strict=True), 1
        )
    )
    texts = {
        "name": label(report["flaw"]),
        "question": report["question"],
        "extent": _extent(len(head), report),
    }
    return Template(Path(__file__).with_name("worklist.html").read_text(encoding="utf-8")).substitute(
        {name: html.escape(text) for name, text in texts.items()},
        findings="".join(f"<li>{html.escape(line)}" for line in findings(report) + caveats([report])),
        rows="\n".join(rows),
    )


def _wiki_text(text: str) -> str:
    return _WIKI_MARKUP.sub(lambda markup: "".join(f"&#{ord(character)};" for character in markup[0]), text)


def _wiki_link(title: str) -> str:
    # The colon keeps a title such as "Category:X" a link. A file's name may be no valid title at all.
    return _wiki_text(title) if _NOT_IN_TITLES.search(title) else f"[[:{_wiki_text(title)}]]"


def as_wikitext(articles: pd.DataFrame, report: dict[str, Any]) -> str:
    head = articles[:WIKITEXT_ROWS]
    columns = (head[name].tolist() for name in ("title", "score", "stands_out", "other_tags"))
    lines = [
        _wiki_text(f"{report['question']} {_extent(len(head), report)}"),
        *(f"* {_wiki_text(line)}" for line in findings(report) + caveats([report])),
        '{| class="wikitable sortable"',
        "! Rank !! Article !! Score !! Why !! Other tags",
        *(
            f"|-\n| {rank} || {_wiki_link(title)} || {score:.3f} || {_wiki_text(reasons)} || {_wiki_text(tags)}"
            for rank, (title, score, reasons, tags) in enumerate(zip(*columns, strict=True), 1)
        ),
        "|}",
    ]
    return "\n".join(lines) + "\n"
