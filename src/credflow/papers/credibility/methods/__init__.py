"""Each method is a module whose `select(task, searcher, draws, seed)` yields a `Selection` per draw and threshold.

MIRA and the certified method have rules of their own, which also pass the settings that only they read.
The constants are the names of the built-in methods in the results. A new method needs no entry here.
"""

from credflow.papers.pipeline.plugins import Plugins

METHODS = Plugins(__name__, "select", {name: name for name in ("paper_search", "mira", "certified")})

PAPER_SEARCH = "paper search"
MIRA = "MIRA"
MIRA_WITH_VOTES = "MIRA with votes"
CERTIFIED = "certified"

# The baseline that has the same features as the factor graph, for each value of the setting `votes`.
BASELINES = {"both": MIRA_WITH_VOTES, "neither": MIRA}
