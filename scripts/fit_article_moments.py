"""Refit the simulated encyclopedia: python scripts/fit_article_moments.py DUMP_OR_FOLDER..."""

import os
import sys

from credflow.articles.corpus import read_articles
from credflow.papers.flaws.corpora.simulate import fit_moments

table, _ = read_articles(sys.argv[1:], tagged_per_flaw=5000, untagged=50_000, seed=0, workers=os.cpu_count())
fit_moments(table)
