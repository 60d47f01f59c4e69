"""Mention tables: readers, text features, statement extraction and the simulated forum."""
