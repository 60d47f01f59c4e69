"""A module per PU method, whose `learners` returns its variants by the names that the figure shows."""
