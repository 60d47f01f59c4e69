"""What the rules of several claims share."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from credflow.articles.schema import FLAWS
from credflow.papers.flaws import published
from credflow.papers.flaws.experiment.design import BLOCK_RATIO, KERNELS, TRAINING_POSITIVES
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.experiment.resampling import interval
from credflow.papers.verdicts import FAILS, HOLDS, INCONCLUSIVE, Estimate, UntestableError

CLOSE = 0.05  # how near a published mean over ten flaws ours must be
CLOSE_FOR_ONE_FLAW = 0.1  # on 110 test articles, the published recall is itself uncertain by up to 0.09
ALIKE = 0.03  # the smallest gap that the slides call "better": Table 2's medians of 0.99 and 0.96
BETTER = 0.001  # the smallest that counts as "better" here, so that a tie does not
ROUNDING = 0.01  # of the slides' tables
FEWEST_TEST_POSITIVES = 30

STAND_IN = "Another corpus shows whether a result carries over, not that the slides' numbers were wrong."
_PUBLISHED_GAMMAS = frozenset(2.0**power for power in published.LOG2_GAMMA.values())


@dataclass(frozen=True)
class Setup:
    """What a published recall depends on. The defaults are the slides'."""

    positives: dict[str, int] = field(default_factory=lambda: dict.fromkeys(FLAWS, TRAINING_POSITIVES))
    untagged_ratio: int = BLOCK_RATIO
    gammas: Collection[float] = _PUBLISHED_GAMMAS
    cost: float = 2.0**published.LOG2_COST
    partial_wiki: bool = False

    def departures(self, kernel: str, flaws: Collection[str]) -> list[str]:
        """Why the recall on these flaws is not that of the slides' experiment."""
        sizes = [self.positives[flaw] for flaw in flaws if flaw in self.positives]
        reasons = {
            f"it covers {len(sizes)} of the ten flaws": len(sizes) < len(flaws),
            f"it trains on {span(sizes)} positives, not {TRAINING_POSITIVES:,}": min(sizes)
            < TRAINING_POSITIVES,
            f"a block has {self.untagged_ratio} articles per positive, not {BLOCK_RATIO}": (
                self.untagged_ratio != BLOCK_RATIO
            ),
            "the grid lacks some of Table 5's gammas": kernel == "rbf"
            and bool(_PUBLISHED_GAMMAS - set(self.gammas)),
            f"C is {self.cost:g}, not 2^{published.LOG2_COST}": kernel == "rbf" and self.cost != Setup.cost,
            "in-link counts mean little on part of a wiki": self.partial_wiki and list(flaws) == ["orphan"],
        }
        return [reason for reason, applies in reasons.items() if applies]


def describe_setup(
    evidence: Evidence,
    untagged_ratio: int,
    gammas: Sequence[float],
    costs: Sequence[float],
    partial_wiki: bool,
) -> Setup:
    positives = {flaw: evidence.resampling.positives(flaw) for flaw in evidence.flaws}
    return Setup(positives, untagged_ratio, gammas, costs[-1], partial_wiki)


def whatever_the_verdict(why: str) -> dict[str, str]:
    return dict.fromkeys([HOLDS, FAILS, INCONCLUSIVE], why)


def span(sizes: Sequence[int]) -> str:
    return f"{min(sizes):,}" if min(sizes) == max(sizes) else f"{min(sizes):,} to {max(sizes):,}"


def require_kernels(evidence: Evidence, *kernels: str) -> None:
    for kernel in kernels:
        if kernel not in evidence.kernels:
            raise UntestableError(f"The setting kernels leaves out the {KERNELS[kernel]} kernel.")


def require_same_experiment(setup: Setup, kernel: str, flaws: Collection[str], found: str) -> None:
    """With other sizes or settings, neither a match nor a gap tests a published number. `found` is a sentence."""
    if reasons := setup.departures(kernel, flaws):
        raise UntestableError(f"{found} But this is not the slides' experiment: {'; '.join(reasons)}.")


def estimate(
    evidence: Evidence, draws: np.ndarray, flaws: Sequence[str] | None = None, /, **facts: Any
) -> Estimate:
    """From the draws of a quantity over `flaws`, by default all."""
    pool, notes = flaws or evidence.flaws, []
    tested = sum(map(evidence.test_positives, pool))
    if tested < FEWEST_TEST_POSITIVES:
        raise UntestableError(f"Only {tested} test positives, where {FEWEST_TEST_POSITIVES} are needed.")
    if not flaws and len(pool) < len(FLAWS):
        notes.append(f"Over {len(pool)} of the ten flaws.")
    sizes = list(map(evidence.resampling.positives, pool))
    if min(sizes) < TRAINING_POSITIVES:
        notes.append(f"Trained on {span(sizes)} positives, not {TRAINING_POSITIVES:,}.")
    return Estimate(*interval(draws), " ".join(notes), facts)
