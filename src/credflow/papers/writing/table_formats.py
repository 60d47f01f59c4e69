"""Tables of plain text as Markdown, LaTeX and HTML, with nothing in them read as markup."""

import html
import re
from collections.abc import Mapping, Sequence

import pandas as pd

from credflow.papers.writing.latex import latex_tables

Tables = Mapping[str, pd.DataFrame]  # by heading, which may be empty

_CSS = ".credflow :is(td, th) {padding: 3px 8px; border-bottom: 1px solid #ccc; font: 13px sans-serif}"


def as_tables(shown: pd.DataFrame | Tables) -> Tables:
    """Return the tables by their headings, whether an artifact's `show` gave one or several."""
    return {"": shown} if isinstance(shown, pd.DataFrame) else shown


def _markdown_text(text: object) -> str:
    return re.sub(r"([\\`*|<>]|\](?=\()|(?<!\w)_|_(?!\w))", r"\\\1", " ".join(str(text).split()))


def markdown_table(shown: pd.DataFrame) -> str:
    escaped = shown.map(_markdown_text).rename(columns=_markdown_text)
    return escaped.to_markdown(index=False, disable_numparse=True, stralign=None, tablefmt="github") + "\n"


def as_markdown(tables: Tables, title: str, notes: Sequence[str]) -> str:
    blocks = [f"**{_markdown_text(title)}**\n"]
    for heading, shown in tables.items():
        blocks += [f"*{_markdown_text(heading)}*\n"] * bool(heading) + [markdown_table(shown)]
    return "\n".join([*blocks, *(f"{_markdown_text(note)}\n" for note in notes)])


def as_latex(tables: Tables, title: str, notes: Sequence[str]) -> str:
    return latex_tables(tables, re.sub(r"^Table \d+\. ", "", title), notes)  # LaTeX numbers it


def as_html(tables: Tables, title: str, notes: Sequence[str]) -> str:
    blocks = [f'<meta charset="utf-8">\n<style>{_CSS}</style>\n<p><b>{html.escape(title)}</b></p>']
    blocks += [f"<p>{html.escape(note)}</p>" for note in notes]
    for heading, shown in tables.items():
        blocks += [f"<p><i>{html.escape(heading)}</i></p>"] * bool(heading)
        blocks.append(shown.to_html(index=False, border=0, classes="credflow", justify="left"))
    return "\n".join(blocks) + "\n"
