"""The methods' names, as they appear in every output."""

PAPER_SEARCH = "paper search"
IMPORTANCE = "paper search, importance order"
MIRA = "MIRA"
CERTIFIED = "certified"
