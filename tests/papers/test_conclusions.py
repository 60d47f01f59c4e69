"""From a run's verdicts under each choice to what its article may say."""

import pandas as pd

from credflow.papers import sensitivity
from credflow.papers.article.conclusions import Conclusion, summary_table
from credflow.papers.verdicts import FAILS, HOLDS, INCONCLUSIVE, MARKS, PAPER

CHOICES = [("main", "main"), ("sample_size", "271"), ("votes", "neither")]
VERDICTS = {
    "steady": [HOLDS, HOLDS, HOLDS],
    "fragile": [HOLDS, HOLDS, FAILS],
    "weakened": [FAILS, INCONCLUSIVE, FAILS],
    "false": [FAILS, FAILS, FAILS],
}
TABLE = pd.DataFrame(
    {"corpus": corpus, "choice": choice, "value": value, "verdict": verdict, "facts": f'{{"size": {number}}}'}
    for corpus, verdicts in VERDICTS.items()
    for number, ((choice, value), verdict) in enumerate(zip(CHOICES, verdicts, strict=True))
).assign(paper="first", id="it", kind=PAPER, claim="It is so")


def test_a_conclusion_is_robust_only_if_every_choice_gives_it():
    conclusion = Conclusion(TABLE)
    assert conclusion.where(HOLDS) == ["steady", "fragile"]
    assert (conclusion.robust(HOLDS), conclusion.robust(FAILS)) == (["steady"], ["false"])
    assert conclusion.changed_by(["steady", "fragile"]) == {"votes = neither": ["fragile"]}
    assert conclusion.ever(FAILS) == ["fragile", "weakened", "false"]
    assert conclusion.values("size", ["steady", "absent"], "votes", "neither") == [2]
    assert summary_table(TABLE, "first").to_numpy().tolist() == [
        ["It is so", "steady", "false", "votes (fragile); sample_size (weakened)"]
    ]


def test_a_claim_that_the_run_lacks_supports_nothing():
    assert Conclusion(TABLE[:0]).where(HOLDS, FAILS) == []


def test_the_figure_has_each_verdict_in_its_own_cell():
    panels = sensitivity.draw(TABLE).axes
    drawn = {axes.get_title(): [text.get_text() for text in axes.texts] for axes in panels}
    assert drawn == {
        corpus: [MARKS[verdict] for verdict in verdicts] for corpus, verdicts in VERDICTS.items()
    }
