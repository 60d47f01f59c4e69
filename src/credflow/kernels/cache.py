"""Keep the compiled kernels in a private folder that is named after their source code.

Numba's own choice of folder has three faults. It fails at import if no folder can be written. It loads code
from a folder that other users can write to. And it notices changes only in a kernel's own file, although the
functions that the kernel calls are compiled into it.
"""

import contextlib
import functools
import hashlib
import os
import stat
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
import platformdirs

_SETTINGS: Any = numba.config
# Numba raises an error if it cannot save what it has compiled. A folder must have room for this many bytes.
_ROOM_BYTES = 4 << 20


def cached_njit(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Work like `numba.njit(cache=True)`, but keep the compiled code in `cache_folder()`."""
    if function is None:
        return functools.partial(cached_njit, **options)
    if (folder := cache_folder()) is None:
        return numba.njit(**options)(function)
    # Numba reads these settings when it decorates a function, so the user's own functions never see our values.
    before = _SETTINGS.CACHE_DIR, _SETTINGS.CACHE_LOCATOR_CLASSES
    _SETTINGS.CACHE_DIR, _SETTINGS.CACHE_LOCATOR_CLASSES = str(folder), "UserProvidedCacheLocator"
    try:
        return numba.njit(cache=True, **options)(function)
    finally:
        _SETTINGS.CACHE_DIR, _SETTINGS.CACHE_LOCATOR_CLASSES = before


@functools.cache
def cache_folder() -> Path | None:
    """Return the first private folder that has room, or None if each process must compile for itself."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    user = os.geteuid() if os.name == "posix" else "user"
    name = f"credflow-{user}-{hashlib.sha256(sources).hexdigest()[:12]}"
    for parent in _parent_folders():
        with contextlib.suppress(OSError, RuntimeError):
            folder = (parent / name).resolve()
            for place in reversed([folder, *folder.parents]):
                place.mkdir(mode=0o700, exist_ok=True)
            if _is_private(folder):
                with tempfile.TemporaryFile(dir=folder) as trial:  # Only writing reveals a user's quota.
                    trial.write(bytes(_ROOM_BYTES))
                return folder
    return None


def _parent_folders() -> Iterator[Path]:
    """Yield `NUMBA_CACHE_DIR`, the user's cache folder and the temporary folder, where each exists."""
    if _SETTINGS.CACHE_DIR:
        yield Path(_SETTINGS.CACHE_DIR)
    with contextlib.suppress(RuntimeError):
        if (home := platformdirs.user_cache_path("credflow", appauthor=False)).is_absolute():
            yield home
    with contextlib.suppress(FileNotFoundError):
        yield Path(tempfile.gettempdir())


def _is_private(folder: Path) -> bool:
    """Return whether only this user and root can enter `folder`, or put another folder in its place."""
    if os.name != "posix":  # Windows has no such modes, and gives each user a temporary folder of their own.
        return True
    for place in [folder, *folder.parents]:
        status = place.lstat()
        if place == folder:  # The subfolder that Numba makes follows the umask, so others must not reach it.
            forbidden = stat.S_IRWXG | stat.S_IRWXO
        elif status.st_mode & stat.S_ISVTX:  # Others cannot replace our entry in a sticky folder, like /tmp.
            forbidden = 0
        else:
            forbidden = stat.S_IWGRP | stat.S_IWOTH
        if status.st_uid not in (0, os.geteuid()) or status.st_mode & forbidden:
            return False
    return True
