import pandas as pd

from credflow.papers.article.conclusions import overall_conclusions, paper_conclusions
from credflow.papers.verdicts import ERROR, EXTRA, FAILS, HOLDS, INCONCLUSIVE, PAPER, UNTESTABLE

CLAIMS = {
    "confirmed": (PAPER, HOLDS, UNTESTABLE),
    "mixed": (PAPER, HOLDS, FAILS),
    "refuted": (PAPER, INCONCLUSIVE, FAILS),
    "unclear": (PAPER, INCONCLUSIVE, UNTESTABLE),
    "out of reach": (PAPER, UNTESTABLE, UNTESTABLE),
    "ours": (EXTRA, HOLDS, HOLDS),
    "misprint": (ERROR, FAILS, FAILS),
    "printed right": (ERROR, HOLDS, HOLDS),
}
VERDICTS = pd.DataFrame(
    {"paper": "one", "id": name, "claim": name, "kind": kind, "corpus": corpus, "verdict": verdict}
    for name, (kind, *verdicts) in CLAIMS.items()
    for corpus, verdict in zip("ab", verdicts, strict=True)
)


def test_only_the_papers_own_claims_are_tallied_and_each_once():
    assert paper_conclusions("the paper", VERDICTS) == [
        "We judge 5 claims of the paper on 2 corpora: 1 holds wherever the data decide, 1 holds on some corpora "
        "and not on others, 1 does not hold on any corpus that decides and 2 stay open.",
        "The data support “confirmed” (on a alone).",
        "The data contradict “refuted” (on b alone).",
        "Of those left open, 1 cannot be tested on this data and 1 can be tested but gave no clear answer.",
    ]


def test_a_control_that_could_not_run_is_no_pass_and_one_that_fails_is_said():
    controls = pd.DataFrame({"untestable": [0, 0, 1], "wrong": [0.1, 0.11, 0]})
    text = " ".join(overall_conclusions(VERDICTS, controls))
    assert "1 of the 2 controls" in text and "No verdict is given" in text
    assert "1 check of our own, and find 1 error" in text
