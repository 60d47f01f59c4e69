"""Tables as LaTeX that fits the page: cells wrap to the line's width, and long tables break across pages."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

PACKAGES = r"\usepackage{array,booktabs,longtable}"
# The characters that fit on the narrowest common line (345 pt, the article class), by size of type.
LINE_LENGTHS = {"footnotesize": 76, "scriptsize": 82, "tiny": 98}
COLUMN_GAP = 1  # characters; twice \tabcolsep
LONGEST_WORD = 16  # a longer one may break anywhere

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "\u2212": "$-$", "≥": r"$\geq$", "≤": r"$\leq$", "∞": r"$\infty$"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\u00d7": r"$\times$"}
    | {"±": r"$\pm$", "τ": r"$\tau$", "\u03b3": r"$\gamma$", "≈": r"$\approx$"}
)


def latex_text(text: object) -> str:
    words = [
        r"\allowbreak{}".join(letter.translate(_ESCAPES) for letter in word)
        if len(word) > LONGEST_WORD
        else word.translate(_ESCAPES)
        for word in str(text).split()
    ]
    return re.sub(r"\b2\\textasciicircum\{\}(-?\d+)", r"$2^{\1}$", " ".join(words))


def _width(text: str) -> float:
    """Estimate a text's width in characters of average width."""
    return len(text) + 0.7 * sum(map(text.count, "%±MW"))


def _layout(shown: pd.DataFrame) -> tuple[str, np.ndarray]:
    """Choose the font size and each column's share of the line. The font shrinks only if single words do not fit."""
    columns = [[str(name), *map(str, cells)] for name, cells in shown.items()]
    longest_words = [max(map(_width, " ".join(cells).split()), default=1) for cells in columns]
    narrowest = np.minimum(longest_words, LONGEST_WORD) + COLUMN_GAP
    unwrapped = np.maximum([max(map(_width, cells)) + COLUMN_GAP for cells in columns], narrowest)
    size = next((name for name, length in LINE_LENGTHS.items() if narrowest.sum() <= length), "tiny")
    spare, wanted = max(LINE_LENGTHS[size] - narrowest.sum(), 0), unwrapped - narrowest
    widths = narrowest + wanted * min(spare / max(wanted.sum(), 1), 1)
    return size, widths / widths.sum()


def _longtable(shown: pd.DataFrame, above: Sequence[str]) -> list[str]:
    size, shares = _layout(shown)
    specification = "".join(
        rf">{{\raggedright\arraybackslash}}p{{\dimexpr{share - 0.0001:.4f}\linewidth-2\tabcolsep\relax}}"
        for share in shares
    )
    header, *rows = (
        " & ".join(map(latex_text, cells)) + r" \\" for cells in [shown.columns, *shown.to_numpy(object)]
    )
    head = [r"\toprule", header, r"\midrule"]
    return [
        rf"{{\{size}\setlength{{\tabcolsep}}{{2pt}}\setlength{{\LTcapwidth}}{{\linewidth}}",
        rf"\begin{{longtable}}{{{specification}}}",
        *above,
        *head,
        r"\endfirsthead",
        *head,
        r"\endhead",
        *rows,
        r"\bottomrule",
        r"\end{longtable}}",
    ]


def latex_tables(tables: Mapping[str, pd.DataFrame], caption: str, notes: Sequence[str]) -> str:
    """Write several tables under one number and caption, each with its heading, and then the notes."""
    lines = [f"% Needs {PACKAGES}"]
    for number, (heading, shown) in enumerate(tables.items()):
        above = [] if number else [rf"\caption{{{latex_text(caption)}}} \\"]
        if heading:
            across = rf"\multicolumn{{{shown.shape[1]}}}{{p{{0.95\linewidth}}}}"
            above.append(rf"{across}{{\emph{{{latex_text(heading)}}}}} \\")
        lines += [r"\addtocounter{table}{-1}"] * bool(number) + _longtable(shown, above)
    return "\n".join([*lines, rf"{{\footnotesize\noindent {latex_text(' '.join(notes))}\par}}", ""])
