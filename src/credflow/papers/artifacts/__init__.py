"""Joins an experiment's results to its figure or table, and writes the files."""
