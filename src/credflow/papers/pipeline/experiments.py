"""The experiments that the settings ask for: one for each paper and corpus, in the run and in each of its sweeps."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from credflow.errors import InputError
from credflow.papers.credibility.corpora import CORPORA as CLAIM_CORPORA
from credflow.papers.flaws.corpora import corpus_name
from credflow.papers.pipeline.config import Settings, check_settings, sensitivity_choices, sweep_combinations

CORPUS_SETTINGS = {"credibility": "claims", "flaws": "articles"}


@dataclass(frozen=True, eq=False)
class Experiment:
    """One paper on one corpus. Its settings name that corpus alone."""

    run: str  # its folder under results/
    paper: str
    corpus: str
    settings: Settings
    varied: tuple[str, ...] = ()  # the settings that a sweep has set


def _experiments(run: str, settings: Settings, varied: tuple[str, ...] = ()) -> list[Experiment]:
    alone = {
        CLAIM_CORPORA.short_name(one): settings.model_copy(update={"claims": [one]})
        for one in settings.claims
    }
    return [
        *(Experiment(run, "credibility", name, narrowed, varied) for name, narrowed in alone.items()),
        Experiment(run, "flaws", corpus_name(settings.articles), settings, varied),
    ]


class Experiments:
    """`main` are the run's own. `sweep` tries every combination of values, and `sensitivity` one value at a time."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.settings = check_settings(values)
        run, swept = self.settings.run, tuple(self.settings.sweep)
        self.main = _experiments(run, self.settings)
        self.sweep = [
            experiment
            for number, settings in enumerate(sweep_combinations(values), start=1)
            for experiment in _experiments(f"{run}/sweep/{number}", settings, swept)
        ]
        self.sensitivity = [
            experiment
            for number, (name, settings) in enumerate(sensitivity_choices(values), start=1)
            for experiment in _experiments(f"{run}/sensitivity/{number}", settings, (name,))
        ]
        sources: dict[tuple[str, str], list[str]] = {}
        for one in [*self.sweep, *self.sensitivity]:
            source = getattr(one.settings, CORPUS_SETTINGS[one.paper])
            if sources.setdefault((one.paper, one.corpus), source) != source:
                raise InputError(f"config: sweep: two corpora have the name {one.corpus}")

    def find(self, run: str, corpus: str | None) -> Experiment:
        """Return the experiment behind a result. Only the credibility paper's paths name a corpus."""
        of_run = [one for one in [*self.main, *self.sweep] if one.run == run]
        if not of_run:
            advice = f"add --config run={run.partition('/')[0]} or its --configfile"
            raise InputError(f"results/{run} is not part of this configuration: {advice}")
        for one in of_run:
            if corpus == (one.corpus if one.paper == "credibility" else None):
                return one
        raise InputError(f"{corpus} is not among the corpora of this run; add it to the setting claims")
