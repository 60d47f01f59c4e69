import random

import pytest

from credflow.articles.features import measure_pages
from credflow.articles.tags import without_cleanup
from credflow.articles.wikitext import Wikitext

PIECES = """
{{ }} {{{ [[ ]] ]]] [ ] {| |} | = == ''' '' < > </ /> <ref> </ref> <ref/> <references> </references>
<table> </table> <br> <!-- --> <nowiki> </nowiki> <gallery> </gallery> http:// [// &amp; &#1; &#xD800;
{{cn}} {{cns| {{orphan| {{mi| File: Category: # * : . ? ! 1 1999 a Is é — 中 '
"""


@pytest.fixture(scope="session")
def measure():
    """From wikitexts to a row of features for each."""

    def measure(*texts, title="Ostmere"):
        return measure_pages((title, without_cleanup(Wikitext.parse(text.encode()))) for text in texts)[0]

    return measure


@pytest.fixture(scope="session")
def garbage():
    """Texts of markup in no order."""
    pieces = [*PIECES.split(), " ", "\n", "\n", "\x00", "\x02"]
    rng = random.Random(0)
    return ["".join(rng.choices(pieces, k=rng.randrange(40))) for _ in range(1500)]
