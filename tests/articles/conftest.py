import random

import pandas as pd
import pytest

from credflow.articles.features.formulas import PAGE_FEATURES, measure_pages
from credflow.articles.tags import split_tags
from credflow.articles.templates import Templates
from credflow.articles.wikitext import Wikitext

PIECES = """
{{ }} {{{ [[ ]] ]]] [ ] {| |} | = == ''' '' < > </ /> <ref> </ref> <ref/> <references> </references>
<table> </table> <br> <!-- --> <nowiki> </nowiki> <gallery> </gallery> http:// [// &amp; &#1; &#xD800;
{{end}} <poem> </poem> <includeonly> <b ://
{{cn}} {{cns| {{orphan| {{mi| File: Category: # * : . ? ! 1 1999 a Is é — 中 '
"""


@pytest.fixture(scope="session")
def measure():
    """From wikitexts to a row of features for each."""
    templates = Templates()

    def measure(*texts, title="Ostmere"):
        pages = (split_tags(Wikitext.parse(text.encode()), templates)[1] for text in texts)
        return pd.DataFrame(measure_pages((title, page) for page in pages)[0], columns=PAGE_FEATURES)

    return measure


@pytest.fixture(scope="session")
def garbage():
    """Texts of markup in no order."""
    pieces = [*PIECES.split(), " ", "\n", "\n", "\x00", "\x02"]
    rng = random.Random(0)
    return ["".join(rng.choices(pieces, k=rng.randrange(40))) for _ in range(1500)]
