import shutil
import subprocess

import pytest

from credflow.papers.writing.latex import PACKAGES


@pytest.fixture
def compile_latex(tmp_path):
    """Compiles these pieces as one document in the article class, and returns LaTeX's log."""
    if not shutil.which("pdflatex"):
        pytest.skip("LaTeX is not installed")

    def compile_latex(pieces):
        lines = [r"\documentclass{article}", PACKAGES, r"\begin{document}", *pieces, r"\end{document}"]
        (tmp_path / "tables.tex").write_text("\n".join(lines), encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "tables.tex"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert run.returncode == 0, run.stdout[-2000:]
        return run.stdout

    return compile_latex
