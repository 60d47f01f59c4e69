"""Opens folders of format versions 1 and 2. No other code knows what those were like."""
