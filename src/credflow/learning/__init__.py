"""Learn a ranking from a few labels, for statements and for any items with text, numbers or categories."""
