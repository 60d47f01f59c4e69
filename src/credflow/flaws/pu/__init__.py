"""Learners for any table of positive and unlabelled (PU) rows, and the parts that they are built from."""
