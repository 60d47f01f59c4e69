"""Table in, figure out. Nothing here computes a result."""
