"""The factor graph, the paper's search, its baseline, and learned trust."""
