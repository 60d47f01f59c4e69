"""Finding statements in raw posts, and measuring the language of posts."""
