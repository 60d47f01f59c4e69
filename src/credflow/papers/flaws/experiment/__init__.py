"""The flaw paper's splits and fits, and the intervals of their outcomes."""
