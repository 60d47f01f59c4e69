"""The files in results/cache. Each has a checksum beside it, so that a damaged one is never read."""

import logging
import pickle
import zlib
from pathlib import Path
from typing import Any

from credflow.errors import InputError


def _checksum_file(path: Path | str) -> Path:
    return Path(f"{path}.checksum")


def _checksum(path: Path) -> str:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            crc = zlib.crc32(block, crc)
    return f"{path.stat().st_size} bytes, CRC-32 {crc:08x}"


def save(result: Any, path: Path) -> None:
    """Save a data frame as .parquet, a dict of arrays as .npz, or any other object as .pickle."""
    _checksum_file(path).unlink(missing_ok=True)
    if path.suffix == ".parquet":
        result.to_parquet(path)
    elif path.suffix == ".npz":
        import numpy as np

        np.savez(path, **result)
    else:
        with path.open("wb") as file:
            pickle.dump(result, file, protocol=5)
    seal(path)


def seal(path: Path) -> None:
    """Write the checksum of a complete file. A stage that writes its own output calls this."""
    _checksum_file(path).write_text(_checksum(path))
    logging.getLogger(__name__).info("Wrote %s", path)


def load(path: Path) -> Any:
    checksum = _checksum_file(path)
    if not checksum.exists() or checksum.read_bytes() != _checksum(path).encode():
        path.unlink(missing_ok=True)
        raise InputError(f"{path} was damaged and has been removed; run the same command again to rebuild it")
    if path.suffix == ".scan":  # too large to hold, so its readers stream it
        return path
    if path.suffix == ".parquet":
        import pandas as pd

        return pd.read_parquet(path)
    if path.suffix == ".npz":
        import numpy as np

        with np.load(path) as arrays:
            return dict(arrays)
    with path.open("rb") as file:
        return pickle.load(file)
