"""A module per figure or table: its numbers, drawing, caption, published values and claims."""
