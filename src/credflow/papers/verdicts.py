"""How a claim is judged: by where our 95% interval lies against a range fixed beforehand."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from inspect import signature
from math import inf, isnan
from types import MappingProxyType, ModuleType
from typing import Any, NamedTuple

HOLDS = "holds on this corpus"
FAILS = "does not hold on it"
INCONCLUSIVE = "inconclusive"
UNTESTABLE = "cannot be tested"
SHORT = {HOLDS: "holds", FAILS: "does not hold", INCONCLUSIVE: INCONCLUSIVE, UNTESTABLE: UNTESTABLE}
MARKS = dict(zip(SHORT, "✓✗?\u2013", strict=True))  # colour alone would fail in print, and for some readers

# The kinds of claim. Each is worded in the paper's favour, so that an error in the paper "does not hold".
PAPER = "paper's claim"
EXTRA = "extra check"
ERROR = "error in the paper"
KINDS = (PAPER, EXTRA, ERROR)

AS_PRINTED = "As printed"  # the source of a finding about the paper itself
OWN_NUMBERS = "From the paper's own numbers; no corpus is involved."

_CONCLUSIONS = {
    HOLDS: "so the claim holds here",
    FAILS: "so the claim does not hold here",
    INCONCLUSIVE: "and the interval leaves that open",
}


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    note: str = ""
    facts: Mapping[str, Any] = MappingProxyType({})  # further numbers, for the claim's `why`


def exactly(value: float, note: str = "", **facts: Any) -> Estimate:
    return Estimate(value, value, value, note, facts)


class UntestableError(Exception):
    """Raised by a measure or a control, with the reason that the corpus cannot test its claim."""


@dataclass(frozen=True)
class Verdict:
    """A row of verdicts.csv. `says`, `finding` and `why` are the article's prose."""

    id: str
    kind: str
    artifact: str
    source: str
    claim: str
    reported: str
    ours: str
    rule: str
    verdict: str
    note: str
    says: str
    finding: str
    why: str

    def withheld(self, reason: str) -> "Verdict":
        return replace(
            self, verdict=UNTESTABLE, note=reason, finding="The claim cannot be tested here.", why=reason
        )


def parameters_of(function: Callable[..., Any]) -> list[str]:
    """The stages and settings that a measure or a control asks for."""
    return [
        one.name for one in signature(function).parameters.values() if one.kind is one.POSITIONAL_OR_KEYWORD
    ]


@dataclass(frozen=True)
class Claim:
    """A claim holds if `quantity` lies between `at_least` and `at_most`.

    `measure` estimates it, as a pure function of the stages and settings that its parameters name. It is a
    function `measure_*` of the paper's package, or a `functools.partial` of one that fixes keyword-only arguments.

    `control` is a generator `plant_*(stages and settings, *, true, rng)`, or such a partial. It yields worlds
    without end in which the claim is `true` or not, each as the inputs of `measure` that it replaces.

    `why` explains a verdict. Its texts are formatted with the estimate's `value`, `low`, `high` and `facts`.
    """

    source: str  # such as "Table 1"
    claim: str
    reported: str
    quantity: str
    measure: Callable[..., Estimate]
    at_least: float = -inf
    at_most: float = inf
    _: KW_ONLY
    id: str = ""  # stays the same when the wording changes
    kind: str = PAPER
    control: Callable[..., Iterator[Mapping[str, Any]]] | None = None
    says: str = ""  # what the paper says, as whole sentences
    why: Mapping[str, str] = field(default_factory=dict)  # by verdict
    artifact: str = ""  # that it is discussed with; by default the one that lists it

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"the kind of the claim {self.claim!r} should be one of {KINDS}")
        if self.source == AS_PRINTED and self.kind == PAPER:
            object.__setattr__(self, "kind", ERROR)
        if not self.id:
            object.__setattr__(self, "id", "_".join(re.findall(r"[\w.]+", self.claim.lower())))

    @property
    def limits(self) -> str:
        if self.at_most == inf:
            return f"at least {self.at_least:g}"
        if self.at_least == -inf:
            return f"at most {self.at_most:g}"
        return f"between {self.at_least:g} and {self.at_most:g}"

    @property
    def rule(self) -> str:
        return f"{self.quantity} is {self.limits}"

    @property
    def needs(self) -> list[str]:
        return parameters_of(self.measure)

    def decide(self, estimate: Estimate) -> str:
        """Holds if the whole interval meets the rule, and fails if none of it does."""
        if self.at_least <= estimate.low and estimate.high <= self.at_most:
            return HOLDS
        if estimate.high < self.at_least or estimate.low > self.at_most:
            return FAILS
        return INCONCLUSIVE

    def judge(self, outputs: Mapping[str, Any]) -> Verdict:
        names = (self.id, self.kind, self.artifact, self.source, self.claim, self.reported)
        blank = Verdict(*names, "none", self.rule, "", "", self.says, "", "")
        try:
            estimate = self.measure(*(outputs[name] for name in self.needs))
        except UntestableError as reason:
            return blank.withheld(str(reason))
        verdict, (value, low, high, note, facts) = self.decide(estimate), estimate
        ours, found = _shown(value), f"{self.quantity[:1].upper()}{self.quantity[1:]} is {_shown(value)}"
        if low != high:
            ours += f" [{_shown(low)}, {_shown(high)}]"
            found += f" (95% interval {_shown(low)} to {_shown(high)})"
        return replace(
            blank,
            ours=ours,
            verdict=verdict,
            note=note,
            finding=f"{found}. The rule asks for {self.limits}, {_CONCLUSIONS[verdict]}.",
            why=self.why.get(verdict, "").format(value=value, low=low, high=high, **facts),
        )


def _shown(value: float) -> str:
    if abs(value) == inf or isnan(value):
        return {inf: "∞", -inf: "-∞"}.get(value, "unknown")
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:z.3f}"


def claims_in(modules: Iterable[ModuleType]) -> list[Claim]:
    """The `CLAIMS` of these modules by kind, and within a kind those on figures and tables first."""
    claims = [
        replace(claim, artifact=claim.artifact or module.__name__.rpartition(".")[2])
        for module in modules
        for claim in module.CLAIMS
    ]
    ids = [claim.id for claim in claims]
    if repeated := [name for name in ids if ids.count(name) > 1]:
        raise ValueError(f"two claims have the id {repeated[0]}")
    return sorted(claims, key=lambda one: (KINDS.index(one.kind), not one.source[-1:].isdigit(), one.source))
