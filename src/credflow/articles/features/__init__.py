"""Computing the features of articles from their wikitext."""
