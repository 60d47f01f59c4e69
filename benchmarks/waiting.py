"""What users wait for: the wall time and peak memory of each command and Python call, on small and large inputs.

Every run is a process of its own with all cores.
"""

import side_by_side  # isort: skip

import compileall
import csv
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
EXAMPLES = PROJECT / "examples"
ANSWERS, VOCABULARY = ["--answers", EXAMPLES / "answers.csv"], ["--vocabulary", EXAMPLES / "vocabulary.csv"]
LOOPS = {"certify": ["certify", EXAMPLES / "scores.csv"], "extract": ["extract", EXAMPLES / "mentions.csv"]}
SMALL = {name: [*command, *ANSWERS, "--budget", 200] for name, command in LOOPS.items()} | {
    "extract from posts": ["extract", EXAMPLES / "posts.csv", *VOCABULARY, *ANSWERS, "--budget", 200],
    "flaws": ["flaws", EXAMPLES / "encyclopedia.xml.bz2", "--flaw", "unreferenced"],
}
# By name: the writer in large_inputs.py, the rows and the command.
LARGE = {
    "certify": ("scores", 5_000_000, ["certify"]),
    "certify --recall": ("scores", 5_000_000, ["certify", "--recall", 0.9]),
    "estimate": ("scores", 5_000_000, ["estimate"]),
    "plan": ("scores", 5_000_000, ["plan"]),
    "extract": ("mentions", 30_000_000, ["extract"]),
    "extract with text": ("mentions_with_text", 3_000_000, ["extract"]),
    "extract from posts": ("posts", 1_000_000, ["extract", *VOCABULARY]),
}
SCORES = "s = rng.beta(0.5, 0.5, {}); t = rng.random(len(s)) < s; call = lambda: credflow.certify(s, t.__getitem__)"
MENTIONS = (
    "m = pandas.read_csv('{0}/{1}.csv'); t = pandas.read_csv('{0}/answers.csv', index_col=0)['label'];"
    "call = lambda: credflow.extract(m, lambda ids: t[ids], budget=200)"
)
ROWS = "X = rng.random(({}, 73)); y = numpy.where(X[:, :5].sum(1) + rng.normal(0, 0.5, len(X)) > 2.5, 1, -1);"
CALLS = {
    "certify, 10,000 scores": SCORES.format(10_000),
    "certify, 10 million": SCORES.format(10_000_000),
    "extract, the examples": MENTIONS.format(EXAMPLES, "mentions"),
    "extract, 3 million mentions": MENTIONS.format("mentions-3000000", "input"),
    "svm_grid, 2,000 rows": ROWS.format(2000)
    + "call = lambda: credflow.svm_grid(X, y, X, 2.0 ** numpy.arange(-15, 4, 2), 2.0 ** numpy.arange(-5, 16, 2))",
    "PUClassifier, 20,000 rows": ROWS.format(20_000)
    + "call = lambda: credflow.PUClassifier().fit(X, (y > 0) & (rng.random(len(y)) < 0.1)).predict(X)",
}


def write_input(writer, folder, rows):
    import large_inputs

    getattr(large_inputs, writer)(folder, rows)


class Timer:
    """Runs the credflow in the folder `source`, in a scratch folder."""

    def __init__(self, scratch, source, repeats):
        self.scratch, self.source, self.repeats = scratch, source, repeats
        compileall.compile_dir(source, quiet=2)

    def input(self, writer, rows):
        folder = self.scratch / f"{writer}-{rows}"
        if not folder.exists():
            folder.mkdir()
            # In another process, since a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as elsewhere:
                elsewhere.submit(write_input, writer, folder, rows).result()
        return folder

    def python(self, *arguments):
        """Return the seconds, the peak gigabytes and the exit status."""
        environment = {name: value for name, value in os.environ.items() if "_NUM_THREADS" not in name}
        environment |= {"PYTHONPATH": str(self.source), "NUMBA_CACHE_DIR": str(self.scratch / "compiled")}
        with (self.scratch / "output").open("w") as output:
            command = [sys.executable, *map(str, arguments)]
            run = subprocess.Popen(command, cwd=self.scratch, env=environment, stdout=output, stderr=output)
            (_, status, usage), seconds = side_by_side.timed(lambda: os.wait4(run.pid, 0))
        if (status := os.waitstatus_to_exitcode(status)) not in (0, 3):
            raise SystemExit((self.scratch / "output").read_text())
        return seconds, usage.ru_maxrss / 2**20, status

    def clear(self, *names):
        for name in names:
            shutil.rmtree(self.scratch / name, ignore_errors=True)

    def command(self, arguments, cold=False):
        self.clear("out", *["compiled"] * cold)
        return self.python("-m", "credflow.cli", *arguments, "--out", "out")


def report(name, seconds, peak, *_):
    print(f"{name:52}{seconds:8.2f} s {peak:5.2f} GB", flush=True)


def mean_round(timer, command):
    """Over a whole labelling loop, with its last round, which writes the results."""
    with (EXAMPLES / "answers.csv").open() as file:
        truth = dict(csv.reader(file))
    timer.clear("out")
    rounds, sheet = [], timer.scratch / "out/to_label.csv"
    while True:
        rounds.append(timer.python("-m", "credflow.cli", *command, "--budget", 200, "--out", "out"))
        if not rounds[-1][2]:
            return sum(one[0] for one in rounds) / len(rounds), max(one[1] for one in rounds)
        with sheet.open(encoding="utf-8-sig", newline="") as file:
            rows = [row | {"label": truth[next(iter(row.values()))]} for row in csv.DictReader(file)]
        with sheet.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)


def small(timer):
    for name, command in SMALL.items():
        report(f"{name}: first, with compilation", *timer.command(command, cold=True))
        report(f"{name}: again", *min(timer.command(command) for _ in range(timer.repeats)))
        if name in LOOPS:
            report(f"{name}: a round of the loop", *mean_round(timer, LOOPS[name]))


def calls(timer):
    """Each call is timed after a first one."""
    timer.input("mentions", 3_000_000)
    for name, setup in CALLS.items():
        program = (
            f"import credflow, numpy, pandas, timeit; rng = numpy.random.default_rng(0); {setup}; call();"
        )
        peak = timer.python("-c", program + "print(min(timeit.repeat(call, number=1, repeat=2)))")[1]
        report(f"Python: {name}", float((timer.scratch / "output").read_text().split()[-1]), peak)


def large(timer, name):
    writer, rows, command = LARGE[name]

    def run(rows):
        folder = timer.input(writer, rows)
        answers = ["--answers", folder / "answers.csv"] * (command != ["plan"])
        return timer.command([*command, folder / "input.csv", *answers])

    run(rows // 100)  # This compiles the kernels.
    for size in (rows // 10, rows):
        report(f"{name}: {size:,} rows", *run(size))


PARTS = {"small": small, "calls": calls} | {
    name: lambda timer, name=name: large(timer, name) for name in LARGE
}

if __name__ == "__main__":
    options = side_by_side.parser(__doc__)
    options.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    options.add_argument("--repeats", type=int, default=3, help="of the short commands; the best counts")
    options.add_argument(
        "--source", type=Path, default=PROJECT / "src", help="another checkout's src, to time it"
    )
    options = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        timer = Timer(Path(scratch), options.source.resolve(), options.repeats)
        for part in options.parts:
            PARTS[part](timer)
