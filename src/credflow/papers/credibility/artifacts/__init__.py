"""A module per figure or table, with its numbers, its notes and its drawing."""
