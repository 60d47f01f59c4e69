"""Wikipedia articles: dump reader, cleanup tags, features and the simulated encyclopedia."""
