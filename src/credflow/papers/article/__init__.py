"""The write-up of a run, as one page. It is made from the run's tables alone."""
