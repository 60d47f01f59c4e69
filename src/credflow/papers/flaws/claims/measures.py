"""Estimate the quantity that each claim is about, with its 95% interval."""

from typing import Any

import numpy as np

from credflow.articles.schema import FLAWS
from credflow.flaws.metrics import balanced_f1
from credflow.papers.flaws import published
from credflow.papers.flaws.experiment.design import BLOCK_RATIO, EVERY_J, KERNELS, TRAINING_POSITIVES
from credflow.papers.flaws.experiment.evidence import Evidence, balanced_mean, span
from credflow.papers.flaws.experiment.outcomes import Grid
from credflow.papers.flaws.experiment.resampling import interval
from credflow.papers.verdicts import Estimate, UntestableError

_PUBLISHED_GAMMAS = {2.0**power for power in published.LOG2_GAMMA.values()}


def require_kernels(evidence: Evidence, *kernels: str) -> None:
    for kernel in kernels:
        if kernel not in evidence.kernels:
            raise UntestableError(f"The setting kernels leaves out the {KERNELS[kernel]} kernel.")


def _smaller_sizes(evidence: Evidence) -> list[str]:
    """Say in which ways the experiment is smaller than the slides'."""
    sizes, reasons = list(map(evidence.positives, evidence.flaws)), []
    if len(sizes) < len(FLAWS):
        reasons.append(f"It covers {len(sizes)} of the ten flaws.")
    if min(sizes) < TRAINING_POSITIVES:
        reasons.append(f"It trains on {span(sizes)} positives, not {TRAINING_POSITIVES:,}.")
    return reasons


def require_same_experiment(evidence: Evidence, kernel: str) -> None:
    """With other sizes or settings, neither a match nor a gap would test a published recall."""
    require_kernels(evidence, kernel)
    fold, fits = evidence.splits.folds[evidence.flaws[0]][0], evidence.fits[kernel, evidence.flaws[0]]
    reasons = _smaller_sizes(evidence)
    if (ratio := fold.blocks.shape[1] // len(fold.positives)) != BLOCK_RATIO:
        reasons.append(f"A block has {ratio} articles per positive, not {BLOCK_RATIO}.")
    if kernel == "rbf" and fits.grids[0].costs[-1] != 2.0**published.LOG2_COST:
        reasons.append(f"C is {fits.grids[0].costs[-1]:g}, not 2^{published.LOG2_COST}.")
    if kernel == "rbf" and fits.gamma_by != "slides" and _PUBLISHED_GAMMAS - set(fits.grids[0].gammas):
        reasons.append("The grid lacks some of Table 5's gammas.")
    if reasons:
        raise UntestableError(" ".join(["This is not the slides' experiment.", *reasons]))


def _estimate(evidence: Evidence, draws: np.ndarray, **facts: Any) -> Estimate:
    return Estimate(*interval(draws), " ".join(_smaller_sizes(evidence)), facts)


def published_recall(kernel: str, strategy: int, flaw: str | None) -> float:
    """Return Table 3's recall for a flaw or, without one, the mean recall of Table 2 or 4."""
    means = published.STRATEGY_TABLES[kernel][strategy]
    return published.RECALL_PER_FLAW[strategy][flaw] if flaw else means["recall"]


def distance_from_published(evidence: Evidence, kernel: str, per_flaw: bool) -> Estimate:
    """Measure the mean absolute difference between our recalls and those of one of the slides' tables."""
    require_same_experiment(evidence, kernel)
    gaps = []
    for strategy, rows in evidence.draws("recall", kernel).items():
        cells = zip(evidence.flaws, rows, strict=True) if per_flaw else [(None, rows.mean(axis=0))]
        gaps += [draws - published_recall(kernel, strategy, flaw) for flaw, draws in cells]
    return _estimate(evidence, np.abs(gaps).mean(axis=0))


def strategy_lead(evidence: Evidence, of: tuple[int, ...], over: int, median: bool = False) -> Estimate:
    """Measure the lead in recall of the worst of the strategies `of`, by the mean or the median over flaws."""
    require_kernels(evidence, "rbf")
    average = np.median if median else np.mean
    recall = {one: average(rows, axis=0) for one, rows in evidence.draws("recall", "rbf").items()}
    facts = {f"recall_{one}": draws[0] for one, draws in recall.items()}
    facts |= {f"flagged_{one}": rates.mean() for one, rates in evidence.by_set("flagged", "rbf").items()}
    return _estimate(evidence, np.min([recall[one] for one in of], axis=0) - recall[over], **facts)


def rbf_lead(evidence: Evidence) -> Estimate:
    require_kernels(evidence, *KERNELS)
    facts: dict[str, float] = {}
    for kernel in KERNELS:
        recall, flagged = (balanced_mean(evidence.by_set(rate, kernel)) for rate in ("recall", "flagged"))
        means = {"recall": recall, "flagged": flagged, "f1": balanced_f1(recall, flagged)}
        facts |= {f"{kernel}_{name}": values.mean() for name, values in means.items()}
    rbf, linear = (balanced_mean(evidence.draws("recall", kernel)).mean(axis=0) for kernel in KERNELS)
    return _estimate(evidence, rbf - linear, **facts)


def lead_of_larger_sets(evidence: Evidence) -> Estimate:
    """Average over the kernels that were run. Strategy 1 is left out, since its class balance changes with j."""
    means = []
    for js in (published.BEST_J, [j for j in EVERY_J if j not in published.BEST_J]):
        by_kernel = [balanced_mean(evidence.draws("recall", kernel, js=js)) for kernel in evidence.kernels]
        means.append(np.mean(by_kernel, axis=(0, 1)))
    return _estimate(evidence, means[0] - means[1], more=means[0][0], fewer=means[1][0])


def share_flagged(evidence: Evidence) -> Estimate:
    require_kernels(evidence, "rbf")
    flagged = balanced_mean(evidence.draws("flagged", "rbf")).mean(axis=0)
    return _estimate(evidence, flagged, recall=balanced_mean(evidence.by_set("recall", "rbf")).mean())


def in_published_range(grid: Grid) -> np.ndarray:
    """Mark the grid's gammas that lie within the range of Table 5."""
    inside = np.clip(grid.gammas, min(_PUBLISHED_GAMMAS), max(_PUBLISHED_GAMMAS)) == grid.gammas
    if inside.all() or not inside.any():
        raise UntestableError("The grid needs a gamma within the range of Table 5, and one outside it.")
    return inside


def lead_of_published_gammas(evidence: Evidence) -> Estimate:
    """Compare the best gamma within the range of Table 5 with the best outside it, by the tuning criterion.

    Both are chosen on validation articles and measured on test articles. A lucky fit wins on both, which favours the
    side with the noisier gammas. Where that bias matters, the control fails and the verdict is withheld.
    """
    require_kernels(evidence, "rbf")
    resampling, first = evidence.resampling, evidence.fits["rbf", evidence.flaws[0]]
    criterion, inside = "f1" if first.gamma_by == "f1" else "recall", in_published_range(first.grids[0])
    draws = np.arange(resampling.resamples + 1)
    # The axes are: inside or outside the range, recall or share flagged, flaw, and draw.
    rates = np.zeros((2, 2, len(evidence.flaws), len(draws)))
    for number, flaw in enumerate(evidence.flaws):
        folds = evidence.splits.folds[flaw]
        ends = np.cumsum([len(fold.test.tagged) for fold in folds])
        weights = np.split(resampling.test_weights(flaw, "tagged"), ends[:-1])
        for fold, grid, of_fold in zip(folds, evidence.fits["rbf", flaw].grids, weights, strict=True):
            merits = grid.merits(criterion, resampling.validation_weights(fold))
            recall, flagged = grid.test.rates(of_fold * len(folds))  # All folds' weights together sum to 1.
            for side, places in enumerate(map(np.flatnonzero, (inside, ~inside))):
                chosen = places[merits[places].argmax(axis=0)]
                rates[side, :, number] += np.array([recall, flagged])[:, chosen, draws] / len(folds)
    theirs, others = (balanced_f1(*side) if criterion == "f1" else side[0] for side in rates.clip(0, 1))
    names = ["recall", "flagged", "other_recall", "other_flagged"]
    facts = dict(zip(names, rates[..., 0].mean(axis=-1).ravel(), strict=True))
    return _estimate(evidence, (theirs - others).mean(axis=0), **facts)
