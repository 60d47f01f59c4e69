"""A module per PU method, whose `learners()` returns its variants by the names that the figure shows."""

from credflow.papers.pipeline.plugins import Plugins

METHODS = Plugins(__name__, "learners", {name: name for name in ("two_stage", "two_stage_2014", "ensemble")})
