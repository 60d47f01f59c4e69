"""Read a generated dump of over 2 GB with the workflow and with `credflow flaws`, and extrapolate to a whole wiki.

Each file of the dump holds the Dang and Ignat articles under new ids and titles, with redirects and pages of other
namespaces in about English Wikipedia's proportions. Generating it takes some minutes, so --dump keeps it.
"""

import side_by_side  # isort: skip

import bz2
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from xml.sax.saxutils import escape

import pandas as pd

from credflow.articles.dumps.catalogue import Catalogue
from credflow.articles.dumps.pages import open_compressed
from credflow.articles.dumps.sources import find_parts
from credflow.papers.flaws.corpora.public import dang_ignat_sources

PROJECT = Path(__file__).parents[1]
# Round figures for English Wikipedia's pages-articles dump. Change them to those of yours.
WIKI_GIGABYTES, WIKI_PAGES = 110, 25_000_000
NAMESPACES = {6: "File", 10: "Template", 14: "Category"}


def page(number, title, text, namespace=0, redirect=None):
    target = f'<redirect title="{escape(redirect, {chr(34): "&quot;"})}"/>' if redirect else ""
    return (
        f"<page><title>{escape(title)}</title><ns>{namespace}</ns><id>{number}</id>{target}<revision><id>{number}</id>"
        f"<timestamp>2020-01-01T00:00:00Z</timestamp><model>wikitext</model><text>{escape(text)}</text></revision></page>\n"
    )


def generate(folder, files):
    articles = [one for part in find_parts(dang_ignat_sources(arguments.data_dir)) for one in part.pages()]
    names = "".join(f'<namespace key="{key}">{name}</namespace>' for key, name in NAMESPACES.items())
    folder.mkdir(parents=True)
    for file in range(files):
        with bz2.open(folder / f"wiki{file + 1}.xml-p{file}p{file}.bz2", "wt", encoding="utf-8") as out:
            out.write(f"<mediawiki><siteinfo><namespaces>{names}</namespaces></siteinfo>\n")
            for place, article in enumerate(articles):
                number, title = (
                    4 * (file * len(articles) + place) + 1,
                    article.title + f" {file}" * bool(file),
                )
                # One tag in every file is known only through the dump's own redirect.
                out.write(page(number, title, article.text.decode().replace("{{Orphan", "{{Zq")))
                out.write(page(number + 1, f"Category:{title}", "[[Category:Things]] " * 30, 14))
                for extra in (2, 3)[: 1 + place % 2]:
                    out.write(
                        page(number + extra, f"{title} {extra}.", f"#REDIRECT [[{title}]]", redirect=title)
                    )
            out.write(
                page(10**9 + file, "Template:Zq", "", 10, "Template:Orphan") * (file == 0) + "</mediawiki>"
            )


def run(*command):
    """CPU seconds, wall seconds, and the peak memory of its largest process in GB."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", *map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    errors = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(errors.decode())
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1e6


options = side_by_side.parser(__doc__)
options.add_argument("--dump", type=Path, help="a folder to generate the dump in, or that has it")
options.add_argument("--files", type=int, default=8, help="of 0.3 GB each")
options.add_argument("--cores", type=int, default=1)
arguments = options.parse_args()
with tempfile.TemporaryDirectory() as scratch:
    dump = (arguments.dump or Path(scratch) / "dump").absolute()
    if not dump.exists():
        generate(dump, arguments.files)
    gigabytes = sum(len(open_compressed(file).read()) for file in dump.iterdir()) / 1e9
    workflow = [
        "--snakefile",
        PROJECT / "Snakefile",
        "--directory",
        scratch,
        "flaws",
        "--until",
        "read_articles",
    ]
    workflow += [
        "--cores",
        arguments.cores,
        "--configfile",
        PROJECT / "config/wikipedia.yaml",
        "--config",
        f"articles={dump}",
    ]
    command = ["flaws", dump, "--flaw", "all", "--out", Path(scratch) / "lists", "--workers", arguments.cores]
    table = pd.DataFrame(
        {
            "the workflow's reading": run("snakemake", *workflow),
            "credflow flaws --flaw all": run("credflow.cli", *command),
        },
        ["CPU seconds", "wall seconds", "peak GB"],
    ).T
    scans = sorted(Path(scratch).glob("results/cache/scans/*/*.scan"))
    disk = sum(file.stat().st_size for file in scans) / 1e9
    tracemalloc.start()
    catalogue = Catalogue(scans, range(len(scans)))
    _ = catalogue.links
    per_page = tracemalloc.get_traced_memory()[1] / catalogue.pages
table["CPU hours for the whole wiki"] = table["CPU seconds"] * WIKI_GIGABYTES / gigabytes / 3600
print(
    f"{gigabytes:.2f} GB of XML: {catalogue.pages:,} pages, {len(catalogue):,} articles.\n{table.round(2).to_string()}"
)
print(
    f"Scans on disk: {disk:.2f} GB, so {disk * WIKI_GIGABYTES / gigabytes:.0f} GB for {WIKI_GIGABYTES} GB of XML."
)
print(
    f"Gathering: {per_page:.0f} bytes a page, so {per_page * WIKI_PAGES / 1e9:.1f} GB for {WIKI_PAGES:,} pages."
)
side_by_side.finish(1000 * gigabytes / table["CPU seconds"].iloc[0], unit="MB of XML per CPU second")
