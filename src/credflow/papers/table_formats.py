"""A table of plain text as Markdown, LaTeX and HTML, with nothing in it read as markup."""

import html
import re
from collections.abc import Sequence

import pandas as pd

_CSS = ".credflow :is(td, th) {padding: 3px 8px; border-bottom: 1px solid #ccc; font: 13px sans-serif}"
# pandas escapes neither captions nor these symbols.
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "[": "{[}",
        "]": "{]}",
    }
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\u2212": "$-$", "≥": r"$\geq$"}
    | {"±": r"$\pm$", "τ": r"$\tau$", "\u03b3": r"$\gamma$", "≈": r"$\approx$"}
)


def _markdown_text(text: object) -> str:
    return re.sub(r"([\\`*|<>]|\](?=\()|(?<!\w)_|_(?!\w))", r"\\\1", " ".join(str(text).split()))


def _latex_text(text: object) -> str:
    return re.sub(r"\b2\\textasciicircum\{\}(-?\d+)", r"$2^{\1}$", str(text).translate(_LATEX))


def markdown_table(shown: pd.DataFrame) -> str:
    escaped = shown.map(_markdown_text).rename(columns=_markdown_text)
    return escaped.to_markdown(index=False, disable_numparse=True, stralign=None, tablefmt="github") + "\n"


def as_markdown(shown: pd.DataFrame, title: str, notes: Sequence[str]) -> str:
    paragraphs = "".join(f"\n{_markdown_text(note)}\n" for note in notes)
    return f"**{_markdown_text(title)}**\n\n{markdown_table(shown)}{paragraphs}"


def as_latex(shown: pd.DataFrame, title: str, notes: Sequence[str]) -> str:
    escaped = shown.map(_latex_text).rename(columns=_latex_text)
    unnumbered = re.sub(r"^Table \d+\. ", "", title)  # LaTeX numbers it
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\begin{table}\centering\footnotesize",
        rf"\caption{{{_latex_text(' '.join([unnumbered + '.', *notes]))}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        escaped.to_latex(index=False, escape=False, column_format="l".ljust(shown.shape[1], "r")).strip()
        + "}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def as_html(shown: pd.DataFrame, title: str, notes: Sequence[str]) -> str:
    table = shown.to_html(index=False, border=0, classes="credflow", justify="left")
    paragraphs = "".join(f"<p>{html.escape(note)}</p>\n" for note in notes)
    return f'<meta charset="utf-8">\n<style>{_CSS}</style>\n<p><b>{html.escape(title)}</b></p>\n{paragraphs}{table}\n'
