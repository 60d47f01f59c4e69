"""The credibility paper's model and search, and the scoring of their outputs."""
