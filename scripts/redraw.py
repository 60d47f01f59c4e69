"""Draw artifacts again from their numbers: python scripts/redraw.py results/default/flaws/kernel_grid.csv ..."""

import sys
from pathlib import Path

from credflow import InputError
from credflow.papers.redraw import redraw

try:
    for csv in sys.argv[1:]:
        redraw(Path(csv))
except InputError as error:
    sys.exit(str(error))
