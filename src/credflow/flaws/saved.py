"""The stored form of a flaw model: a NumPy .npz of plain arrays and a JSON manifest. Loading runs no code.

docs/worklists.md describes the format. The kernels check no bounds, so everything is checked here.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from credflow.articles.features.terms import TERM_BITS
from credflow.articles.schema import ALL_FEATURES
from credflow.errors import InputError
from credflow.flaws.model.learner import Learner
from credflow.flaws.model.members import Member, Model
from credflow.flaws.model.network import Network
from credflow.flaws.pu.forest import ALL_POSITIVE, LEAF, Forest
from credflow.flaws.pu.ranks import KNOTS, Ranks
from credflow.tables.writing import replacing

FILE_NAME = "model.npz"
FORMAT, VERSION = "credflow flaw model", 1
MAX_BYTES = 4 << 30

_FOREST_TYPES = {"sizes": np.int64, "features": np.uint16, "cuts": np.uint8, "shares": np.uint8}
_NETWORK_ARRAYS = ("hidden", "output", "centre")


def _member_arrays(member: Member) -> dict[str, np.ndarray]:
    arrays = {
        "quantiles": member.ranks.quantiles,
        "term_bits": member.term_bits,
        "title_keys": member.title_keys,
        "folds": member.folds.astype(np.uint8),
    }
    for fold, learner in enumerate(member.learners):
        arrays |= {f"{fold}/network/{name}": getattr(learner.network, name) for name in _NETWORK_ARRAYS}
        arrays[f"{fold}/mixture"] = np.array(learner.mixture)
        for place, forest in enumerate([*learner.forests, learner.shared]):
            arrays |= {f"{fold}/{place}/{name}": getattr(forest, name) for name in _FOREST_TYPES}
    return arrays


def save_model(model: Model, path: Path) -> None:
    """Write the model to `path` in one step."""
    members = [
        {
            "features": member.features,
            "learnt": member.learners[0].flaws,
            "folds": len(member.learners),
            "weights": member.weights,
        }
        for member in model.members
    ]
    manifest = {"format": FORMAT, "version": VERSION, "flaws": model.flaws, "members": members}
    arrays: dict[str, Any] = {"manifest": np.frombuffer(json.dumps(manifest).encode(), np.uint8)}
    for number, member in enumerate(model.members):
        arrays |= {f"{number}/{name}": array for name, array in _member_arrays(member).items()}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **arrays)


def _require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"bad {what}")


def _array(arrays: Mapping[str, np.ndarray], name: str, dtype: type, *shape: int | None) -> np.ndarray:
    array = arrays[name]
    _require(array.size and array.ndim == len(shape) and array.dtype.newbyteorder("=") == dtype, name)
    _require(all(size in (None, own) for size, own in zip(shape, array.shape, strict=True)), name)
    _require(np.isfinite(array).all(), name)
    return np.ascontiguousarray(array, dtype)


def _forest(arrays: Mapping[str, np.ndarray], prefix: str, width: int) -> Forest:
    forest = Forest(
        *(_array(arrays, f"{prefix}/{name}", dtype, None) for name, dtype in _FOREST_TYPES.items())
    )
    nodes, is_split = len(forest.features), forest.features != LEAF
    _require(0 < forest.sizes.min() <= forest.sizes.max() <= nodes, prefix)
    _require(forest.sizes.sum() == nodes == len(forest.cuts) == len(forest.shares), prefix)
    # Each tree has room for exactly its nodes' children, and a child comes after its parent.
    _require((2 * np.add.reduceat(is_split, forest.roots, dtype=int) + 1 == forest.sizes).all(), prefix)
    _require(((forest.lefts > np.arange(nodes)) & (forest.features < width))[is_split].all(), prefix)
    _require(0 < forest.shares[forest.roots].mean() < ALL_POSITIVE, prefix)
    return forest


def _learner(
    arrays: Mapping[str, np.ndarray], prefix: str, flaws: list[str], width: int, terms: int
) -> Learner:
    hidden = _array(arrays, f"{prefix}/network/hidden", np.float32, width + terms + 1, None)
    output = _array(arrays, f"{prefix}/network/output", np.float32, hidden.shape[1] + 1, len(flaws) + 1)
    centre = _array(arrays, f"{prefix}/network/centre", np.float32, width + terms)
    *forests, shared = (_forest(arrays, f"{prefix}/{place}", width) for place in range(len(flaws) + 1))
    mixture = tuple(_array(arrays, f"{prefix}/mixture", np.float64, 3).tolist())
    return Learner(flaws, forests, Network(hidden, output, centre), shared, mixture)


def _member(arrays: Mapping[str, np.ndarray], number: int, entry: dict) -> Member:
    features = list(entry["features"])
    weights = {flaw: float(weight) for flaw, weight in entry["weights"].items()}
    if unknown := [name for name in features if name not in ALL_FEATURES]:
        raise InputError(
            f"needs the feature {unknown[0]!r}, which this credflow does not measure; upgrade credflow"
        )
    title_keys = _array(arrays, f"{number}/title_keys", np.uint64, None)
    folds = _array(arrays, f"{number}/folds", np.uint8, len(title_keys))
    _require(folds.max() < entry["folds"], "folds")
    _require(all(0 < weight < np.inf for weight in weights.values()), "weights")
    term_bits = _array(arrays, f"{number}/term_bits", np.int64, None)
    _require(0 <= term_bits.min() <= term_bits.max() < TERM_BITS, "terms")
    learners = [
        _learner(arrays, f"{number}/{fold}", entry["learnt"], len(features), len(term_bits))
        for fold in range(entry["folds"])
    ]
    ranks = Ranks(_array(arrays, f"{number}/quantiles", np.float64, KNOTS, len(features)))
    return Member(features, ranks, term_bits, learners, title_keys, folds, weights)


def _read(arrays: np.lib.npyio.NpzFile) -> Model:
    assert arrays.zip
    if sum(entry.file_size for entry in arrays.zip.infolist()) > MAX_BYTES:
        raise InputError(f"unpacks to more than {MAX_BYTES >> 30} GiB, which no flaw model does")
    manifest = json.loads(arrays["manifest"].tobytes())
    _require(manifest["format"] == FORMAT, "format name")
    if manifest["version"] != VERSION:
        raise InputError(
            f"has format version {manifest['version']}, and this credflow reads {VERSION}; upgrade credflow"
        )
    model = Model(manifest["flaws"], [_member(arrays, *entry) for entry in enumerate(manifest["members"])])
    weighted = {flaw for member in model.members for flaw in member.weights}
    _require(model.flaws and weighted == set(model.flaws), "list of flaws")
    return model


def load_model(path: str | Path) -> Model:
    """Load a model from the folder that `credflow flaws` wrote, or from the file in it."""
    file = Path(path) / FILE_NAME if Path(path).is_dir() else Path(path)
    if not file.is_file():
        above = Path(path).resolve().parent
        advice = f"try {above}" if (above / FILE_NAME).is_file() else "give an earlier run's --out folder"
        raise InputError(f"there is no saved model at {file}; {advice}")
    try:
        with file.open("rb") as stream, np.lib.npyio.NpzFile(stream, allow_pickle=False) as arrays:
            return _read(arrays)
    except InputError as error:
        raise InputError(f"{file} {error}") from None
    except Exception as error:  # Damage can make zipfile, zlib, NumPy or JSON raise almost any error.
        raise InputError(f"{file} is damaged or not a saved flaw model ({error})") from error
