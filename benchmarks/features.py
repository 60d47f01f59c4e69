"""Wikitext to every feature, against a bare `mwparserfromhell.parse(text).strip_code()` loop."""

import side_by_side  # isort: skip

import re
from itertools import islice

import mwparserfromhell
import numpy as np
import pandas as pd
from flaw_data import cpu_timed

from credflow.articles.dumps.sources import find_parts
from credflow.articles.features.formulas import PAGE_FEATURES, measure_pages
from credflow.articles.tags import split_tags
from credflow.articles.templates import Templates
from credflow.articles.wikitext import Wikitext
from credflow.papers.flaws.corpora.public import dang_ignat_sources

WORD = re.compile(r"[^\W_]+(?:(?:['-]|(?<=\d)[.,](?=\d))[^\W_]+)*")
NOT_PROSE = ("<ref", "<gallery", "<table", "<math", "{|", "[[file:", "[[image:", "[[category:")
LANGUAGE_LINK = re.compile(r"\[\[[a-z-]{2,12}:")


TEMPLATES = Templates()
BATCH_PAGES = 150


def untagged(page):
    return split_tags(Wikitext.parse(page.text), TEMPLATES)[1]


def ours(pages):
    batches = (pages[start : start + BATCH_PAGES] for start in range(0, len(pages), BATCH_PAGES))
    values = [measure_pages((page.title, untagged(page)) for page in batch)[0] for batch in batches]
    return pd.DataFrame(np.concatenate(values), columns=PAGE_FEATURES)


def reference_counts(page):
    """Some of the counts, from the peer's tree of the same page."""
    tree = mwparserfromhell.parse(untagged(page).text.decode(), skip_style_tags=True)
    links = [str(link.title).strip().lower() for link in tree.filter_wikilinks()]
    names = [str(template.name).strip().lower() for template in tree.filter_templates()]
    counts = {
        "headings": len(tree.filter_headings(recursive=False)),
        "templates": sum(not name.startswith(("defaultsort:", "displaytitle:")) for name in names),
        "categories": sum(link.startswith("category:") for link in links),
        "files": sum(link.startswith(("file:", "image:")) for link in links),
    }
    tree.nodes[:] = [
        node
        for node in tree.nodes
        if not isinstance(node, mwparserfromhell.nodes.Heading)
        and not (str(node).lower().startswith(NOT_PROSE) or LANGUAGE_LINK.match(str(node)))
    ]
    return counts | {"words": len(WORD.findall(re.sub(r"''+|https?://\S+", "", tree.strip_code())))}


options = side_by_side.parser(__doc__)
options.add_argument("--pages", type=int, default=2000, help="articles to time")
arguments = options.parse_args()
parts = find_parts(dang_ignat_sources(arguments.data_dir))
pages = list(islice((page for part in parts for page in part.pages()), arguments.pages))
texts = [page.text.decode() for page in pages]

ours(pages[:1])  # Compile.
features, our_time = cpu_timed(lambda: ours(pages))
_, peer_time = cpu_timed(lambda: [mwparserfromhell.parse(text).strip_code() for text in texts])

reference = [reference_counts(page) for page in pages[::4]]
agreement = {}
for name in reference[0]:
    theirs = np.array([counts[name] for counts in reference])
    tolerance = 0.02 if name == "words" else 0
    agreement[name] = round(float(np.isclose(features[name][::4], theirs, rtol=tolerance).mean()), 4)
    print(f"{name}: {agreement[name]:.1%} of pages agree" + (f" within {tolerance:.0%}" if tolerance else ""))
# The two parsers recover differently from broken markup.
if min(agreement.values()) < 0.95:
    raise SystemExit("the counts disagree with mwparserfromhell's on more than 5% of pages")

side_by_side.finish(
    peer_time / our_time,
    pages=len(pages),
    megabytes=round(sum(len(page.text) for page in pages) / 1e6, 1),
    seconds=round(our_time, 2),
    peer_seconds=round(peer_time, 2),
    agreement=agreement,
)
