"""The experiments of the paper on Wikipedia's quality flaws."""
