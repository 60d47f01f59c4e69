"""A module per corpus, whose `load(data_dir, scale, seed, tagged_per_flaw, untagged, threads)` returns `Articles`."""

from collections.abc import Sequence

from credflow.papers.pipeline.plugins import Plugins

CORPORA = Plugins(__name__, "load", {"simulated": "simulate", "dang-ignat": "public"})


def corpus_name(sources: Sequence[str]) -> str:
    """Name the one corpus that all the sources of a run form."""
    return CORPORA.short_name(sources[0]) + (f"_and_{len(sources) - 1}_more" if sources[1:] else "")
