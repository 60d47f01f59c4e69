"""Writes an artifact: its numbers as CSV, and a figure (PNG, PDF) or a table (Markdown, LaTeX, HTML)."""

import html
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNDEFINED = "undefined"
_CSS = ".credflow :is(td, th) {padding: 3px 8px; border-bottom: 1px solid #ccc; font: 13px sans-serif}"
_LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        **{
            "\\": r"\textbackslash{}",
            "~": r"\textasciitilde{}",
            "^": r"\textasciicircum{}",
            "[": "{[}",
            "]": "{]}",
        },
        **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
        **{
            "±": r"$\pm$",
            "τ": r"$\tau$",
            "\u03b3": r"$\gamma$",
            "≈": r"$\approx$",
            "\u2212": "$-$",
            "≥": r"$\geq$",
        },
    }
)


@dataclass(frozen=True)
class Heading:
    title: str
    corpus: str
    simulated: bool
    notes: Sequence[str] = ()

    @property
    def text(self) -> str:
        return f"{self.title} ({'SIMULATED data' if self.simulated else self.corpus})"


def write_numbers(numbers: pd.DataFrame, path: Path | str) -> None:
    numbers.round(6).to_csv(path, index=False, na_rep=UNDEFINED, lineterminator="\n")


def read_numbers(path: Path | str) -> pd.DataFrame:
    return pd.read_csv(path, keep_default_na=False, na_values=[UNDEFINED], dtype={"corpus": str})


def _write_artifact_numbers(numbers: pd.DataFrame, heading: Heading, path: Path) -> None:
    named = numbers if "corpus" in numbers else numbers.assign(corpus=heading.corpus)[["corpus", *numbers]]
    write_numbers(named, path)


def write_figure(
    numbers: pd.DataFrame, draw: Callable[[pd.DataFrame], "Figure"], heading: Heading, csv: Path | str
) -> None:
    """Write `csv` and, beside it, `draw(numbers)` under its heading."""
    from credflow.plots.style import plain, styled  # tables need no Matplotlib

    path = Path(csv)
    _write_artifact_numbers(numbers, heading, path)
    with styled():
        figure = draw(numbers)
        figure.suptitle(plain(textwrap.fill(heading.text, 90)))
        # The notes hang below the page, so fix the layout before saving grows the page to hold them.
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        for legend in figure.legends:
            legend.set_bbox_to_anchor((0, 0, 1, 1), figure.transFigure)
        notes = plain(textwrap.fill(" ".join(heading.notes), 135))
        figure.text(0.01, 0, notes, fontsize=7, color="0.3", verticalalignment="top")
        figure.savefig(path.with_suffix(".png"), bbox_inches="tight")
        figure.savefig(path.with_suffix(".pdf"), bbox_inches="tight", metadata={"CreationDate": None})


def markdown_text(text: object) -> str:
    return re.sub(r"([\\`*|<>]|\](?=\()|(?<!\w)_|_(?!\w))", r"\\\1", " ".join(str(text).split()))


def markdown_table(shown: pd.DataFrame) -> str:
    rows = [map(markdown_text, row) for row in [shown.columns, *shown.to_numpy()]]
    rows.insert(1, map(str, ["---"] * shown.shape[1]))
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _latex_text(text: object) -> str:
    return re.sub(r"\b2\\textasciicircum\{\}(-?\d+)", r"$2^{\1}$", str(text).translate(_LATEX))


def _latex_table(shown: pd.DataFrame, heading: Heading) -> str:
    header, *body = (
        " & ".join(_latex_text(cell) for cell in row) + r" \\" for row in [shown.columns, *shown.to_numpy()]
    )
    title = re.sub(r"^Table \d+\. ", "", heading.text)  # LaTeX numbers it
    caption = _latex_text(" ".join([title + ".", *heading.notes]))
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\begin{table}\centering\footnotesize",
        rf"\caption{{{caption}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{l{'r' * (shown.shape[1] - 1)}}}",
        *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _html_table(shown: pd.DataFrame, heading: Heading) -> str:
    table = shown.to_html(index=False, border=0, classes="credflow", justify="left")
    title, *notes = map(html.escape, [heading.text, *heading.notes])
    paragraphs = "".join(f"<p>{note}</p>\n" for note in notes)
    return f'<meta charset="utf-8">\n<style>{_CSS}</style>\n<p><b>{title}</b></p>\n{paragraphs}{table}\n'


def write_table(numbers: pd.DataFrame, shown: pd.DataFrame, heading: Heading, csv: Path | str) -> None:
    """Write `csv` and, beside it, `shown`, whose cells are plain text."""
    path = Path(csv)
    _write_artifact_numbers(numbers, heading, path)
    notes = "".join(f"\n{markdown_text(note)}\n" for note in heading.notes)
    markdown = f"**{markdown_text(heading.text)}**\n\n{markdown_table(shown)}{notes}"
    path.with_suffix(".md").write_text(markdown, encoding="utf-8")
    path.with_suffix(".html").write_text(_html_table(shown, heading), encoding="utf-8")
    path.with_suffix(".tex").write_text(_latex_table(shown, heading), encoding="utf-8")
