"""Draw artifacts again from their numbers. Name CSV files, or a run's folder for all of them and its article."""

import sys
from pathlib import Path

from credflow import InputError
from credflow.papers.article.redraw import redraw

try:
    for path in sys.argv[1:]:
        redraw(Path(path))
except InputError as error:
    sys.exit(str(error))
