"""A module per artifact: its claims, each with a measure, a control and the article's prose."""
