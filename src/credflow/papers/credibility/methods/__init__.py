"""A module per method, whose `select` yields a `Selection` for each label draw and threshold.

Here are the names that artifacts single out. A new method needs no entry.
"""

PAPER_SEARCH = "paper search"
GUIDED_SEARCH = "paper search, guided by Eq. 5"
IMPORTANCE = "paper search, importance order"
OTHER_SAMPLING = (GUIDED_SEARCH, IMPORTANCE)
MIRA = "MIRA"
STRONG_MIRA = "MIRA with votes"
CERTIFIED = "certified"
