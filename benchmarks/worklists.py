"""What a user of `credflow flaws` waits for, beside the first release; and the libraries that it passes over."""

import side_by_side  # isort: skip

import compileall
import subprocess
import sys
import tempfile
from pathlib import Path

import first_release
import numpy as np
from first_release import PROJECT
from flaw_data import cpu_timed
from sklearn.model_selection import StratifiedGroupKFold
from xopen import xopen

from credflow.articles.dumps.pages import open_compressed
from credflow.flaws.auc import deal_folds
from credflow.papers.flaws.corpora.public import dang_ignat_sources

EXAMPLE = [PROJECT / "examples" / "encyclopedia.xml.bz2", "--flaw", "unreferenced"]


def python(source, cache, *arguments):
    """The CPU seconds of a process that imports credflow from `source`."""
    environment = first_release.importing(source) | {"NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, *map(str, arguments)]
    return cpu_timed(lambda: subprocess.run(command, env=environment, check=True, capture_output=True))[1]


options = side_by_side.parser(__doc__)
options.add_argument("--repeats", type=int, default=2, help="the best of so many runs counts")
arguments = options.parse_args()
sample = dang_ignat_sources(arguments.data_dir)
rows = {
    "the example, first run after installing": (EXAMPLE, EXAMPLE),
    "the example, later runs": (EXAMPLE, EXAMPLE),
    "the sample, one flaw": ([*sample, "--flaw", "refimprove"],) * 2,
    "the sample, one flaw before and all ten now": (
        [*sample, "--flaw", "refimprove"],
        [*sample, "--flaw", "all"],
    ),
}
seconds = {name: np.full(2, np.inf) for name in rows}
for _ in range(arguments.repeats):
    with tempfile.TemporaryDirectory() as scratch:
        checkouts = [first_release.unpack(Path(scratch) / "release"), PROJECT]
        compileall.compile_dir(checkouts[0] / "src", quiet=2)
        for name, commands in rows.items():
            for side, checkout in enumerate(checkouts):
                if side == 0 and "all ten" in name:
                    seconds[name][0] = seconds["the sample, one flaw"][0]
                    continue
                out = Path(scratch) / str(side)
                command = ["-m", "credflow.cli", "flaws", *commands[side], "--out", out, "--workers", 1]
                seconds[name][side] = np.minimum(
                    seconds[name][side], python(checkout / "src", out / "numba", *command)
                )
for name, (before, now) in seconds.items():
    print(f"{name}: {before:.2f} to {now:.2f} CPU seconds")

rng = np.random.default_rng(0)
y, groups = rng.random(20_000) < 0.04, np.arange(20_000)
libraries = {
    "folds for 20,000 groups": lambda: deal_folds(y, groups, 5, rng),
    "  by StratifiedGroupKFold": lambda: list(StratifiedGroupKFold(5).split(y, y, groups)),
    "one .bz2 part": lambda: open_compressed(sample[0]).read(),
    "  by xopen": lambda: xopen(sample[0], "rb", threads=0).read(),
    "importing what the command needs": lambda: python(
        PROJECT / "src", "", "-c", "import credflow.flaws.folder"
    ),
    "  and scipy.stats": lambda: python(
        PROJECT / "src", "", "-c", "import credflow.flaws.folder, scipy.stats"
    ),
    "  and scikit-learn": lambda: python(
        PROJECT / "src", "", "-c", "import credflow.flaws.folder, sklearn.preprocessing"
    ),
}
for name, work in libraries.items():
    print(f"{name}: {min(cpu_timed(work)[1] for _ in range(arguments.repeats)):.3f} CPU seconds")
first, later, one, ten = (round(float(before / now), 2) for before, now in seconds.values())
side_by_side.finish(ten, first_run=first, later_runs=later, one_flaw=one)
