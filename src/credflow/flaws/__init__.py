"""Positive-unlabelled learning for Wikipedia's quality flaws."""
