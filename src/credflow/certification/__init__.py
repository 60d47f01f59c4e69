"""Oracle, audit and certificate, for any scores."""
