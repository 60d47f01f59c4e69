"""Statements and who made them: reading mentions, finding them in posts, and ranking them."""
