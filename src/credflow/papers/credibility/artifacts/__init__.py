"""Each figure or table is a module, with its numbers, its notes and its drawing."""
