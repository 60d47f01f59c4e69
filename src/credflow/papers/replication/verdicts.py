"""How a claim is judged: by where our 95% interval lies against a range fixed beforehand."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from math import inf

import pandas as pd

HOLDS = "holds on this corpus"
FAILS = "does not hold on it"
INCONCLUSIVE = "inconclusive"
UNTESTABLE = "cannot be tested"
SIMULATED_NOTE = "Simulated data: this shows how the method behaves, not that the claim replicates."


@dataclass(frozen=True)
class Verdict:
    source: str
    claim: str
    reported: str
    ours: str
    rule: str
    verdict: str
    note: str = ""


@dataclass(frozen=True)
class Claim:
    """A claim holds if `measure` lies between `at_least` and `at_most`."""

    source: str  # such as "Table 1", or "As printed" for a finding about the paper itself
    claim: str
    reported: str
    measure: str
    at_least: float = -inf
    at_most: float = inf

    @property
    def rule(self) -> str:
        if self.at_most == inf:
            return f"{self.measure} is at least {self.at_least:g}"
        if self.at_least == -inf:
            return f"{self.measure} is at most {self.at_most:g}"
        return f"{self.measure} is between {self.at_least:g} and {self.at_most:g}"

    def judge(self, value: float, low: float, high: float, note: str = "") -> Verdict:
        """Holds if the whole interval meets the rule, and fails if none of it does."""
        if self.at_least <= low and high <= self.at_most:
            verdict = HOLDS
        elif high < self.at_least or low > self.at_most:
            verdict = FAILS
        else:
            verdict = INCONCLUSIVE
        ours = _shown(value) if low == high else f"{_shown(value)} [{_shown(low)}, {_shown(high)}]"
        return Verdict(self.source, self.claim, self.reported, ours, self.rule, verdict, note)

    def untestable(self, reason: str) -> Verdict:
        return Verdict(self.source, self.claim, self.reported, "none", self.rule, UNTESTABLE, reason)


def _shown(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3f}"


def verdict_table(verdicts: Iterable[Verdict], paper: str, corpus: str, simulated: bool) -> pd.DataFrame:
    """A row per verdict. `paper` is "credibility" or "flaws"."""
    table = pd.DataFrame([{"paper": paper, "corpus": corpus, **asdict(verdict)} for verdict in verdicts])
    if simulated:
        table["note"] = (SIMULATED_NOTE + " " + table["note"]).str.strip()
    return table
