"""Copy a finished run into the manual: python scripts/publish_results.py results/public docs/results"""

import sys
from pathlib import Path

from credflow import InputError
from credflow.papers.article.publish import publish

try:
    publish(*map(Path, sys.argv[1:]))
except InputError as error:
    sys.exit(str(error))
