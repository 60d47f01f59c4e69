"""Copy a finished run into the manual. Name its folder, the place, and any of its pictures to keep as files."""

import sys
from pathlib import Path

from credflow import InputError
from credflow.papers.article.publish import publish

try:
    publish(*map(Path, sys.argv[1:]))
except InputError as error:
    sys.exit(str(error))
