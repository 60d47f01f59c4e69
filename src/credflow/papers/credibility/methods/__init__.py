"""A module per method, whose `select` yields a `Selection` for each label draw and threshold.

Here are the names that artifacts single out. A new method needs no entry.
"""

PAPER_SEARCH = "paper search"
IMPORTANCE = "paper search, importance order"
MIRA = "MIRA"
CERTIFIED = "certified"
