"""A module per corpus, whose `load` returns `Articles`."""
