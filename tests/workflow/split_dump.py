"""The example dump as several files that depend on each other, for the tests and scripts/check_slurm.sh.

python split_dump.py write DUMPS
python split_dump.py check DUMPS WORKING_FOLDER
"""

import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd

from credflow.articles.corpus import read_articles
from credflow.articles.dumps.pages import write_dump
from credflow.articles.dumps.sources import find_parts
from credflow.papers.pipeline import cache

EXAMPLE = Path(__file__).parents[2] / "examples" / "encyclopedia.xml.bz2"
REDIRECT = "<page><title>Template:Zq</title><ns>10</ns><redirect title='Template:Orphan'/></page>"


def write(folder):
    """Links cross the files, some pages are in two, and the last file defines a tag that the first uses."""
    pages = list(find_parts(EXAMPLE)[0].pages())
    more = [
        replace(page, id=f"x{page.id}", title=f"New {page.title}", text=page.text[::-1])
        for page in pages[:150]
    ]
    first = [
        replace(page, text=page.text.replace(b"{{Orphan|date=May 2015", b"{{zq")) for page in pages[:320]
    ]
    folder.mkdir()
    write_dump(first, folder / "wiki1.xml-p1p320.bz2")
    write_dump(pages[300:] + more, folder / "wiki2.xml.gz")
    (folder / "wiki3.xml").write_text(f"<mediawiki>{REDIRECT}</mediawiki>")
    (folder / "md5sums.txt").write_text("no article")


def check(folder, working_folder, tagged_per_flaw=1220, untagged=54000):
    """That the workflow's newest table and summary are those of a single job."""
    files = working_folder.glob("results/cache/articles/*/articles.pickle")
    articles = cache.load(max(files, key=lambda file: file.stat().st_mtime_ns))
    table, summary = read_articles(folder, tagged_per_flaw=tagged_per_flaw, untagged=untagged)
    pd.testing.assert_frame_equal(articles.table, table, check_exact=True)
    assert {name: articles.summary[name] for name in summary} == summary
    return table


if __name__ == "__main__":
    if (table := {"write": write, "check": check}[sys.argv[1]](*map(Path, sys.argv[2:]))) is not None:
        print(f"The scattered jobs and a single one give the same table of {len(table)} articles.")
