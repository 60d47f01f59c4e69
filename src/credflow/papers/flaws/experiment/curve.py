"""The experiment again with a half, a quarter and so on of each flaw's training positives."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from credflow.papers.flaws.experiment.design import BALANCED_STRATEGIES, CRITERIA, balanced_models
from credflow.papers.flaws.experiment.evidence import Evidence, curve_point, studied_flaws
from credflow.papers.flaws.experiment.fits import run_linear, run_rbf
from credflow.papers.flaws.experiment.outcomes import Fits
from credflow.papers.flaws.experiment.resampling import Resampling
from credflow.papers.flaws.experiment.splits import Splits
from credflow.papers.flaws.experiment.tuning import Search

FEWEST_POSITIVES = 8
# A set for each of two disjoint samples of the positives. Their mean ratio is that of the 40 sets.
CURVE_SETS = ("U1.1", "U5.2")


def smaller_splits(splits: Splits, flaw: str) -> Iterator[list[Splits]]:
    """For each size, the flaw's splits with each of the samples."""
    size = len(splits.folds[flaw][0].positives)
    while (size := size // 2) >= FEWEST_POSITIVES:
        samples = (
            [fold.shrunk(size, part) for fold in splits.folds[flaw]] for part in range(len(CURVE_SETS))
        )
        yield [replace(splits, folds={flaw: folds}) for folds in samples]


def _fit_sample(
    sample: Splits, flaw: str, name: str, kernels: Sequence[str], gammas: Sequence[float], cost: float
) -> list[Fits]:
    features, folds = sample.features, sample.folds[flaw]
    search = Search(BALANCED_STRATEGIES, [name], gammas, [cost])
    sets = {one: [name] for criterion in CRITERIA for one in balanced_models("rbf", criterion)}
    fits = [run_rbf(features, folds, [search], sets)] if "rbf" in kernels else []
    return fits + ([run_linear(features, folds, [name])] if "linear" in kernels else [])


def fit_smaller(
    splits: Splits,
    flaws: Sequence[str],
    kernels: Sequence[str],
    gammas: Sequence[float],
    costs: Sequence[float],
) -> list[dict[str, object]]:
    """The points below each flaw's full size. Each sample chooses its own gamma."""
    rows: list[dict[str, object]] = []
    for flaw in studied_flaws(splits, flaws):
        for samples in smaller_splits(splits, flaw):
            resampling = Resampling(samples[0])
            fits = (
                _fit_sample(sample, flaw, name, kernels, gammas, costs[-1])
                for sample, name in zip(samples, CURVE_SETS, strict=True)
            )
            rows += curve_point(flaw, [Evidence(resampling, [flaw], one) for one in fits])
    return rows
