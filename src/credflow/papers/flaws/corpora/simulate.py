"""A simulated encyclopedia: feature vectors drawn from the per-class moments of a real corpus."""

from pathlib import Path

import numpy as np
import pandas as pd

from credflow.articles.schema import COUNT_FEATURES, EXTRA_FEATURES, FEATURES, FLAWS
from credflow.errors import InputError
from credflow.papers.flaws.corpora.corpus import Articles

SIMULATED = True
MOMENTS = Path(__file__).with_name("data") / "moments.npz"

# At scale 1: 1,000 training, 110 validation and 110 test articles per flaw; 50,000 untagged ones to train on.
TRAINING_TAGGED, HELD_OUT_TAGGED = 1000, 220
TRAINING_UNTAGGED, HELD_OUT_UNTAGGED = 50_000, 2200

_COLUMNS = FEATURES + EXTRA_FEATURES
_IS_COUNT = np.isin(_COLUMNS, COUNT_FEATURES)
_CLASSES = [*FLAWS, "untagged"]


def fit_moments(table: pd.DataFrame, path: Path = MOMENTS) -> None:
    """Save each class's mean and shrunken covariance in log space, and each feature's range."""
    from sklearn.covariance import ledoit_wolf  # It is slow to import, and simulating does not need it.

    values = table[_COLUMNS].to_numpy(float, copy=True)
    values[:, _IS_COUNT] = np.log1p(values[:, _IS_COUNT])
    means, spreads, correlations = [], [], []
    for name in _CLASSES:
        members = values[table[name]]
        if len(members) < 2:
            raise InputError(f"cannot fit moments: the corpus has {len(members)} articles of class {name}")
        mean, spread = members.mean(axis=0), members.std(axis=0)
        # Shrink the correlations: shrinking the covariance itself would drown the features of small scale.
        correlation = ledoit_wolf((members - mean) / np.where(spread > 0, spread, 1))[0]
        np.fill_diagonal(correlation, 1)
        means.append(mean)
        spreads.append(spread)
        correlations.append(correlation)
    np.savez_compressed(
        path,
        columns=_COLUMNS,
        means=means,
        spreads=spreads,
        lower_correlations=np.tril(correlations).astype(np.float32),
        lowest=values.min(axis=0),
        highest=values.max(axis=0),
        is_whole=(table[_COLUMNS] % 1 == 0).all().to_numpy(),
    )


def class_sizes(scale: float) -> dict[str, int]:
    """Only the training articles shrink with the scale: a test set in proportion would say nothing."""
    tagged = round(TRAINING_TAGGED * scale) + HELD_OUT_TAGGED
    return dict.fromkeys(FLAWS, tagged) | {"untagged": round(TRAINING_UNTAGGED * scale) + HELD_OUT_UNTAGGED}


def simulate_articles(scale: float, seed: int, moments_path: Path = MOMENTS) -> pd.DataFrame:
    """Return an article table (see `schema`) in which each article has one flaw or is untagged."""
    if not scale > 0:
        raise InputError(f"scale must be positive, not {scale}")
    moments, sizes = dict(np.load(moments_path)), class_sizes(scale)
    rng = np.random.default_rng(seed)
    blocks = []
    for index, size in enumerate(sizes.values()):
        # cholesky reads the lower triangle only.
        factor = np.linalg.cholesky(moments["lower_correlations"][index].astype(float))
        noise = rng.standard_normal((size, len(factor))) @ factor.T
        blocks.append(moments["means"][index] + moments["spreads"][index] * noise)
    values = np.concatenate(blocks).clip(moments["lowest"], moments["highest"])
    values[:, _IS_COUNT] = np.expm1(values[:, _IS_COUNT])
    # Rounding the fractions too hides the last bits, which depend on the machine's matrix product.
    values = np.where(moments["is_whole"], values.round(), values.round(6))
    order = rng.permutation(len(values))
    classes = np.repeat(list(sizes), list(sizes.values()))[order]
    numbers = np.arange(len(values))
    labels = pd.DataFrame(
        {
            "id": numbers.astype(str),
            "title": [f"Simulated article {number}" for number in numbers],
            "group": numbers,
        }
        | {name: classes == name for name in ("untagged", *FLAWS)}
    )
    return pd.concat([labels, pd.DataFrame(values[order], columns=moments["columns"].tolist())], axis=1)


def load(
    data_dir: str, scale: float, seed: int, tagged_per_flaw: int, untagged: int, threads: int
) -> Articles:
    table = simulate_articles(scale, seed)
    return Articles(table, {"articles": len(table), "partial": False}, scale=scale)
