"""The model behind worklists, which learns all the flaws of a corpus of articles together."""
