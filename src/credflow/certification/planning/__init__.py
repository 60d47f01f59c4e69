"""Heuristics that decide where labels go. Any choice here keeps the guarantee; good ones return more."""
