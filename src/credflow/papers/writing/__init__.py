"""Writes figures and tables from their numbers."""
