"""Tables as LaTeX. test_workflow.py compiles a whole run's too."""

import pandas as pd

from credflow.papers.writing.table_formats import as_latex

HOSTILE = r"\input{missing} 100% & $x_1^2$ #~ [a] <b> | * τ ≥ 0.9 ± 2^-7 " + "long_name_" * 8


def test_any_text_compiles_and_fits_the_page(compile_latex):
    rows = pd.DataFrame({HOSTILE: [HOSTILE, "[starts with a bracket"] * 40, "number": "0.95 (0.96)"})
    assert "Overfull" not in compile_latex([as_latex({"first": rows, HOSTILE: rows[:2]}, HOSTILE, [HOSTILE])])
