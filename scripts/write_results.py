"""Write docs/results.md from a finished run: python scripts/write_results.py results/public"""

import sys
from pathlib import Path

from credflow.papers.results_page import write_results_page

write_results_page(Path(sys.argv[1]), Path(__file__).parents[1] / "docs")
