"""Where compiled kernels are kept, on a copy of the package in which no usual folder can be made."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from credflow import kernels
from credflow.kernels import cache

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these are POSIX permissions")

IMPORT_ALL = """
import importlib, pkgutil, credflow.kernels
for module in pkgutil.iter_modules(credflow.kernels.__path__):
    importlib.import_module(f"credflow.kernels.{module.name}")
"""
RUN = """
import numpy as np
from credflow.kernels.bitsets import _fill_members, first_members
assert first_members(np.array([6], np.uint8), np.arange(8), 8).tolist() == [1, 2]
print("loaded" if _fill_members.stats.cache_hits else "compiled")
"""


class Install:
    """Files stand where the folders would go, which stops root as well."""

    def __init__(self, root):
        self.root, self.kernels, self.temporary = root, root / "credflow" / "kernels", root / "tmp"
        shutil.copytree(Path(kernels.__file__).parent, self.kernels, ignore=shutil.ignore_patterns("__py*"))
        self.temporary.mkdir(0o700)
        for blocked in (self.kernels / "__pycache__", root / "home"):
            blocked.touch()

    def run(self, script):
        (self.root / "credflow" / "__init__.py").touch()
        variables = {"HOME": self.root / "home", "TMPDIR": self.temporary, "PYTHONPATH": self.root}
        return subprocess.check_output([sys.executable, "-c", script], env=variables, text=True).strip()


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path)


def test_a_read_only_install_caches_among_the_temporary_files_while_they_are_private(install):
    assert install.run(IMPORT_ALL + RUN) == "compiled"
    assert install.run(RUN) == "loaded"
    (folder,) = install.temporary.iterdir()
    folder.chmod(0o777)
    assert install.run(RUN) == "compiled"


def test_kernels_run_where_there_is_no_room_to_save_them(install):
    # As on a full disk, a file can be made, and writing to it fails.
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert install.run(no_room + RUN) == "compiled"


def test_a_change_to_the_shared_vector_code_recompiles(install):
    install.run(RUN)
    with (install.kernels / "vectors.py").open("a") as source:
        source.write("# changed\n")
    assert install.run(RUN) == "compiled"


def test_the_cache_of_a_release_with_other_types_is_not_read(install):
    source = "from typing import NamedTuple\nfrom credflow.kernels.light import kernel\n"
    source += (
        "{0} = NamedTuple('{0}', [('x', int)])\n@kernel\ndef f(one): return one.x\nrun = lambda: f({0}(7))\n"
    )
    for name in ("Old", "Newer"):
        (install.kernels / "changing.py").write_text(source.format(name))
        assert install.run("from credflow.kernels.changing import run; print(run())") == "7"


def test_the_users_own_functions_are_cached_where_numba_puts_them(install):
    (install.root / "own.py").write_text("import numba\n@numba.njit(cache=True)\ndef f(): return 1\n")
    path = install.run(IMPORT_ALL + "import own; print(own.f.stats.cache_path)")
    assert path == str(install.root / "__pycache__")


def test_kernels_run_where_no_folder_is_private(monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: None)
    double = cache.cached_njit(lambda x: 2 * x)
    assert double(2) == 4 and double.stats.cache_path is None


@pytest.fixture
def choose(monkeypatch):
    def choose(*parents):
        monkeypatch.setattr(cache, "_parent_folders", lambda: parents)
        folder = cache.cache_folder.__wrapped__()
        return folder and folder.parent

    return choose


@pytest.mark.parametrize(
    ("parent_mode", "mode", "trusted"),
    [
        (0o755, 0o755, True),
        (0o1777, 0o700, True),
        (0o777, 0o700, False),
        (0o775, 0o700, False),
        (0o755, 0o770, False),
        (0o755, 0o1777, True),
    ],
)
def test_a_folder_that_others_can_write_or_replace_is_passed_over(
    tmp_path, choose, parent_mode, mode, trusted
):
    folder, link, other = tmp_path / "shared" / "cache", tmp_path / "link", tmp_path / "other"
    folder.mkdir(parents=True)
    folder.chmod(mode)
    folder.parent.chmod(parent_mode)
    link.symlink_to(folder)
    assert choose(folder, other) == choose(link, other) == (folder if trusted else other)


def test_a_folder_of_another_user_is_passed_over(tmp_path, choose, monkeypatch):
    if os.geteuid():
        monkeypatch.setattr(os, "geteuid", lambda: 54321)
    else:
        os.chown(tmp_path, 54321, -1)
    assert choose(tmp_path / "cache") is None
