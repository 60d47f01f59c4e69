"""Where `cache=True` keeps the compiled kernels of this package. Other packages' functions are left alone.

Numba's own choice fails at import if it finds no folder to write to, and loads code from any that it finds.
"""

import contextlib
import functools
import hashlib
import os
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from numba.core import caching, config
from numba.core.dispatcher import Dispatcher
from numba.misc.appdirs import user_cache_dir

_KERNELS = Path(__file__).resolve().parent
_WRITABLE_BY_OTHERS = stat.S_IWGRP | stat.S_IWOTH


def _candidates() -> Iterator[Path]:
    """Numba's three folders, in its order, and then one among the temporary files."""
    name = caching.InTreeCacheLocator.get_suitable_cache_subpath(__file__)
    if chosen := config.CACHE_DIR:  # type: ignore[attr-defined]
        yield Path(chosen, name)
    yield _KERNELS / "__pycache__"
    if (home := Path(user_cache_dir("numba", False))).is_absolute():  # "~" stays if there is no home
        yield home / name
    with contextlib.suppress(FileNotFoundError):
        user = os.getuid() if os.name == "posix" else "user"
        yield Path(tempfile.gettempdir(), f"credflow-{user}-{name}")


def _is_private(folder: Path) -> bool:
    """Whether only this user and root can write to `folder`, or put another in its place."""
    if os.name != "posix":  # Windows has no such modes, and a temporary folder for each user
        return True
    # Whoever controls a folder above the source controls the code already.
    for place in {folder, *folder.parents} - {_KERNELS, *_KERNELS.parents}:
        status = place.lstat()
        # In a sticky folder, such as /tmp, others can add entries but not replace ours.
        protected = place != folder and status.st_mode & stat.S_ISVTX
        if status.st_uid not in (0, os.geteuid()) or (status.st_mode & _WRITABLE_BY_OTHERS and not protected):
            return False
    return True


@functools.cache
def cache_folder() -> Path | None:
    """The first private folder that can be written. With none, each process compiles for itself."""
    for candidate in _candidates():
        with contextlib.suppress(OSError, RuntimeError):
            folder = candidate.resolve()
            for place in reversed([folder, *folder.parents]):
                place.mkdir(mode=0o700, exist_ok=True)
            if _is_private(folder):
                tempfile.TemporaryFile(dir=folder).close()
                return folder
    return None


@functools.cache
def _digest_of_sources() -> bytes:
    """Numba checks only a kernel's own file for changes, but what it imports is compiled into it as well."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_KERNELS.glob("*.py")))).digest()


class _Locator(caching.InTreeCacheLocator):
    def get_cache_path(self) -> str:
        return str(cache_folder())

    def get_disambiguator(self) -> str:
        """Numba unpickles an index before it checks its stamp, and fails on the types of another release."""
        return f"{super().get_disambiguator()}-{_digest_of_sources().hex()[:12]}"

    def get_source_stamp(self) -> bytes:
        return _digest_of_sources()


class _Store(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)  # type: ignore[assignment]


class _Cache(caching.FunctionCache):
    _impl_class = _Store

    def _guard_against_spurious_io_errors(self) -> Any:
        """A full disk, or a folder that was cleaned away, costs a compilation and no more."""
        return contextlib.suppress(OSError)


class _LightCache(_Cache):
    """For kernels that allocate nothing, and so need none of Numba's runtime."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba would first import its whole compiler, and SciPy, which takes a third of a short command."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def install() -> None:
    """Take over `cache=True` for the functions defined in this package."""
    enable_caching = Dispatcher.enable_caching

    def enable(dispatcher: Any) -> None:
        if not str(dispatcher.py_func.__module__).startswith(f"{__package__}."):
            enable_caching(dispatcher)
        elif cache_folder():
            cache = _Cache if dispatcher.targetoptions.get("_nrt", True) else _LightCache
            dispatcher._cache = cache(dispatcher.py_func)

    Dispatcher.enable_caching = enable  # type: ignore[method-assign, assignment]
