"""Audits that buy labels for a ranking and return a selection or an interval, with a proved chance of error."""
