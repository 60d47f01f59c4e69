"""The experiments of the paper on extraction with a credibility guarantee."""
