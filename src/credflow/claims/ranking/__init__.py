"""Rank statements by agreement among their sources, and let a few labels correct that."""
