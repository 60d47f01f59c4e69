"""How a claim is judged: by where our 95% interval lies against a range fixed beforehand."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from math import inf, isnan, nan
from types import MappingProxyType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from numpy.random import Generator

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


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    note: str = ""
    facts: Mapping[str, Any] = MappingProxyType({})  # further numbers, for the claim's `why` and the article


def exactly(value: float, note: str = "", **facts: Any) -> Estimate:
    return Estimate(value, value, value, note, facts)


class UntestableError(Exception):
    """Raised by a measure or a control, with the reason that the corpus cannot test its claim."""


@dataclass(frozen=True)
class Verdict:
    """A row of verdicts.csv."""

    id: str
    kind: str
    artifact: str
    source: str
    claim: str
    says: str
    reported: str
    rule: str
    verdict: str = UNTESTABLE
    ours: str = "none"  # the estimate and its interval, as text
    estimate: float = nan
    low: float = nan
    high: float = nan
    note: str = ""
    why: str = ""
    facts: str = "{}"  # the estimate's further numbers, as JSON

    def withheld(self, reason: str) -> "Verdict":
        return replace(self, verdict=UNTESTABLE, note=reason, why=reason)


class Control(NamedTuple):
    """How the truth of a claim is planted, so that its rule can be checked.

    `worlds(measured, value, rng)` is a generator. Without end, it yields copies of what the paper measured, with
    the corpus's size and fresh noise, in which the true value of the claim's quantity is `value`.
    """

    worlds: Callable[[Any, float, "Generator"], Iterator[Any]]
    true: float  # a value that meets the rule
    false: float  # a value that does not
    exact: bool = (
        False  # the quantity is counted without error, so it is not planted on the rule's border too
    )


@dataclass(frozen=True)
class Claim:
    """A claim holds if `quantity` lies between `at_least` and `at_most`.

    `measure(measured)` estimates it from what the paper measured on one corpus, or raises `UntestableError`.

    `why` explains a verdict. Its texts are formatted with the estimate's `value`, `low`, `high` and `facts`.
    """

    source: str  # such as "Table 1"
    claim: str
    reported: str
    quantity: str
    measure: Callable[[Any], Estimate]
    at_least: float = -inf
    at_most: float = inf
    _: KW_ONLY
    id: str  # stays the same when the wording changes
    kind: str = PAPER
    control: Control | None = None
    says: str = ""  # what the paper says, as whole sentences
    why: Mapping[str, str] = field(default_factory=dict)  # by verdict
    artifact: str = ""  # that it is discussed with; by default the one that lists it

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"the kind of the claim {self.claim!r} should be one of {KINDS}")
        if self.source == AS_PRINTED and self.kind == PAPER:
            object.__setattr__(self, "kind", ERROR)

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

    def decide(self, estimate: Estimate) -> str:
        """Return HOLDS if the whole interval meets the rule, FAILS if none of it does, and else INCONCLUSIVE."""
        if self.at_least <= estimate.low and estimate.high <= self.at_most:
            return HOLDS
        if estimate.high < self.at_least or estimate.low > self.at_most:
            return FAILS
        return INCONCLUSIVE

    def judge(self, measured: Any) -> Verdict:
        blank = Verdict(
            self.id, self.kind, self.artifact, self.source, self.claim, self.says, self.reported, self.rule
        )
        try:
            estimate = self.measure(measured)
        except UntestableError as reason:
            return blank.withheld(str(reason))
        verdict, (value, low, high, note, facts) = self.decide(estimate), estimate
        return replace(
            blank,
            verdict=verdict,
            ours=_shown(value) if low == high else f"{_shown(value)} [{_shown(low)}, {_shown(high)}]",
            estimate=value,
            low=low,
            high=high,
            note=note,
            why=self.why.get(verdict, "").format(value=value, low=low, high=high, **facts),
            facts=json.dumps(dict(facts), default=float),
        )


def _shown(value: float) -> str:
    if abs(value) == inf or isnan(value):
        return {inf: "∞", -inf: "-∞"}.get(value, "unknown")
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:z.3f}"


def claims_in(modules: Iterable[ModuleType]) -> list[Claim]:
    """Gather the `CLAIMS` of these modules, sorted by kind and otherwise in the order given."""
    claims = [
        replace(claim, artifact=claim.artifact or module.__name__.rpartition(".")[2])
        for module in modules
        for claim in module.CLAIMS
    ]
    ids = [claim.id for claim in claims]
    if repeated := [name for name in ids if ids.count(name) > 1]:
        raise ValueError(f"two claims have the id {repeated[0]}")
    return sorted(claims, key=lambda one: KINDS.index(one.kind))
