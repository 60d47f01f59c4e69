"""The whole pipeline, from articles to verdicts, on corpora in which the truth of each claim is known.

Articles differ in one feature, which takes a few values. An SVM that can tell the values apart flags one if the
positives that have it outnumber the negatives, so each model's true recall follows from the shares below.
"""

import numpy as np
import pytest

from credflow.articles.schema import FEATURES
from credflow.papers.flaws.claims.catalogue import CLAIMS
from credflow.papers.verdicts import FAILS, HOLDS

# Each corpus has the values of tagged articles, those of untagged ones, and each claim's verdict and true quantity.
CORPORA = {
    # Half of the positives look like the most confident negatives (0), so strategies 1 and 3 miss them.
    "the most confident negatives mislead": (
        [0, 0, -3, 3],
        [0, 0, -1, -1, -1, 1, 1, 1],
        {"strategies_2_and_4_beat_3": (HOLDS, 0.5), "strategy_3_beats_1": (FAILS, 0)},
    ),
    # Half look like the least confident negatives (1), so strategies 1 and 4 miss them.
    "the least confident negatives mislead": (
        [1, 1, -3, 3],
        [0, 0, 0, 0, 0, 0, 1, 1],
        {"strategies_2_and_4_beat_3": (FAILS, -0.5), "strategy_3_beats_1": (HOLDS, 0.5)},
    ),
    # A line has only one of the two groups of positives on its side.
    "positives on both sides": ([-1, 1], [0], {"rbf_beats_linear": (HOLDS, 0.5)}),
    "separable by a line": (
        [1],
        [0],
        {"rbf_beats_linear": (FAILS, 0), "best_gamma": (HOLDS, 0), "flags_a_minority": (HOLDS, 0)},
    ),
    # Only a narrow kernel can follow stripes.
    "stripes": ([0, 2, 4, 6], [1, 3, 5], {"best_gamma": (FAILS, None)}),
    "most untagged articles look tagged": ([1], [1, 1, 1, 0], {"flags_a_minority": (FAILS, 0.75)}),
}


@pytest.mark.parametrize("name", CORPORA)
def test_the_pipeline_finds_what_was_planted(articles, split, experiment, name):
    tagged, untagged, expected = CORPORA[name]
    table, rng = articles(4500, advert=280), np.random.default_rng(0)
    values = np.where(table["advert"], rng.choice(tagged, len(table)), rng.choice(untagged, len(table)))
    table = table.assign(**dict.fromkeys(FEATURES, 0.0) | {"flesch": values})
    evidence = experiment(split(table, positives=60), gammas=[2.0**-7, 2.0**7], costs=[2.0**15])
    claims = {claim.id: claim for claim in CLAIMS}
    for claim, (verdict, truth) in expected.items():
        found = claims[claim].judge(evidence)
        assert found.verdict == verdict, found
        assert truth is None or found.estimate == pytest.approx(truth, abs=0.12), found
