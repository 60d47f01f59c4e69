"""A module per method, whose `select(task, searcher, draws, seed)` yields a `Selection` per draw and threshold.

MIRA and the certified method have rules of their own, which also pass the settings that only they read.
The constants are the names that artifacts single out. A new method needs no entry here.
"""

from credflow.papers.pipeline.plugins import Plugins

METHODS = Plugins(__name__, "select", {name: name for name in ("paper_search", "mira", "certified")})

PAPER_SEARCH = "paper search"
GUIDED_SEARCH = "paper search, guided by Eq. 5"
IMPORTANCE = "paper search, importance order"
OTHER_SAMPLING = (GUIDED_SEARCH, IMPORTANCE)
MIRA = "MIRA"
STRONG_MIRA = "MIRA with votes"
CERTIFIED = "certified"
