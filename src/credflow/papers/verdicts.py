"""How a claim is judged: by where our 95% interval lies against a range fixed beforehand."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from inspect import signature
from math import inf
from typing import Any, NamedTuple

HOLDS = "holds on this corpus"
FAILS = "does not hold on it"
INCONCLUSIVE = "inconclusive"
UNTESTABLE = "cannot be tested"
AS_PRINTED = "As printed"  # the source of a finding about the paper itself
OWN_NUMBERS = "From the paper's own numbers; no corpus is involved."


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    note: str = ""


def exactly(value: float, note: str = "") -> Estimate:
    return Estimate(value, value, value, note)


class UntestableError(Exception):
    """Raised by a measure, with the reason that the corpus cannot test its claim."""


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
    """A claim holds if `quantity` lies between `at_least` and `at_most`.

    `measure` estimates it, as a pure function of the stages and settings that its parameters name. It is a
    function `measure_*` of the paper's package, or a `functools.partial` of one that fixes keyword-only arguments.
    """

    source: str  # such as "Table 1"
    claim: str
    reported: str
    quantity: str
    measure: Callable[..., Estimate]
    at_least: float = -inf
    at_most: float = inf

    @property
    def rule(self) -> str:
        if self.at_most == inf:
            return f"{self.quantity} is at least {self.at_least:g}"
        if self.at_least == -inf:
            return f"{self.quantity} is at most {self.at_most:g}"
        return f"{self.quantity} is between {self.at_least:g} and {self.at_most:g}"

    @property
    def needs(self) -> list[str]:
        parameters = signature(self.measure).parameters.values()
        return [one.name for one in parameters if one.kind is one.POSITIONAL_OR_KEYWORD]

    def judge(self, outputs: Mapping[str, Any]) -> Verdict:
        """Holds if the whole interval meets the rule, and fails if none of it does."""
        try:
            value, low, high, note = self.measure(*(outputs[name] for name in self.needs))
        except UntestableError as reason:
            return Verdict(self.source, self.claim, self.reported, "none", self.rule, UNTESTABLE, str(reason))
        if self.at_least <= low and high <= self.at_most:
            verdict = HOLDS
        elif high < self.at_least or low > self.at_most:
            verdict = FAILS
        else:
            verdict = INCONCLUSIVE
        ours = _shown(value) if low == high else f"{_shown(value)} [{_shown(low)}, {_shown(high)}]"
        return Verdict(self.source, self.claim, self.reported, ours, self.rule, verdict, note)


def _shown(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3f}"


def claims_in(modules: Iterable[str]) -> list[Claim]:
    """The `CLAIMS` of these modules: those on figures and tables, the rest, and then our findings."""
    claims = [claim for module in modules for claim in getattr(import_module(module), "CLAIMS", [])]
    return sorted(
        claims, key=lambda one: (one.source == AS_PRINTED, not one.source[-1].isdigit(), one.source)
    )
