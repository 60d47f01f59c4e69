"""What users wait for: each command and Python call beside the first release, in wall time and peak memory.

Every run is a process of its own with both cores. `ratio` is the geometric mean of the speed-ups.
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

import first_release
from first_release import PROJECT

EXAMPLES = PROJECT / "examples"
ANSWERS, VOCABULARY = ["--answers", EXAMPLES / "answers.csv"], ["--vocabulary", EXAMPLES / "vocabulary.csv"]
LOOPS = {"certify": ["certify", EXAMPLES / "scores.csv"], "extract": ["extract", EXAMPLES / "mentions.csv"]}
SMALL = {name: [*command, *ANSWERS, "--budget", 200] for name, command in LOOPS.items()} | {
    "extract from posts": ["extract", EXAMPLES / "posts.csv", *VOCABULARY, *ANSWERS, "--budget", 200],
    "flaws": ["flaws", EXAMPLES / "encyclopedia.xml.bz2", "--flaw", "unreferenced"],
}
# By name: the writer in large_inputs.py, the rows, the command, and whether the first release has it.
LARGE = {
    "certify": ("scores", 5_000_000, ["certify"], True),
    "certify --recall": ("scores", 5_000_000, ["certify", "--recall", 0.9], False),
    "estimate": ("scores", 5_000_000, ["estimate"], False),
    "plan": ("scores", 5_000_000, ["plan"], False),
    "extract": ("mentions", 30_000_000, ["extract"], True),
    "extract with text": ("mentions_with_text", 3_000_000, ["extract"], True),
    "extract from posts": ("posts", 1_000_000, ["extract", *VOCABULARY], True),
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
FIRST_ARTIFACTS = [
    *("monotonicity", "table1", "recall_vs_labels", "ratio_to_baseline", "calibration", "guarantee"),
    *("table2_strategies_rbf", "table3_recall_per_flaw", "table4_strategies_linear", "table5_best_gamma"),
    *("training_sets", "kernel_grid", "beyond_the_paper"),
]


def write_input(writer, folder, rows):
    import large_inputs

    getattr(large_inputs, writer)(folder, rows)


class Timer:
    """Runs the first release (side 0) and this checkout (side 1) in one scratch folder."""

    def __init__(self, scratch, repeats):
        self.scratch, self.repeats, self.ratios = scratch, repeats, []
        self.checkouts = [first_release.unpack(scratch / "release"), PROJECT]
        for checkout in self.checkouts:
            compileall.compile_dir(checkout / "src", quiet=2)

    def input(self, writer, rows):
        folder = self.scratch / f"{writer}-{rows}"
        if not folder.exists():
            folder.mkdir()
            # In another process, since a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as elsewhere:
                elsewhere.submit(write_input, writer, folder, rows).result()
        return folder

    def python(self, side, *arguments, within=None):
        """Seconds, peak gigabytes and the exit status. `within` is a checkout to run in, and to import from."""
        environment = first_release.importing((within or self.checkouts[side]) / "src")
        environment = {name: value for name, value in environment.items() if "_NUM_THREADS" not in name}
        environment["NUMBA_CACHE_DIR"] = str(self.scratch / f"compiled-{side}")
        with (self.scratch / "output").open("w") as output:
            command = [sys.executable, *map(str, arguments)]
            run = subprocess.Popen(
                command, cwd=within or self.scratch, env=environment, stdout=output, stderr=output
            )
            (_, status, usage), seconds = side_by_side.timed(lambda: os.wait4(run.pid, 0))
        if (status := os.waitstatus_to_exitcode(status)) not in (0, 3):
            raise SystemExit((self.scratch / "output").read_text())
        return seconds, usage.ru_maxrss / 2**20, status

    def clear(self, *names):
        for name in names:
            shutil.rmtree(self.scratch / name, ignore_errors=True)

    def command(self, side, arguments, cold=False):
        self.clear("out", *[f"compiled-{side}"] * cold)
        return self.python(side, "-m", "credflow.cli", *arguments, "--out", "out")

    def compare(self, name, measure, repeats=None):
        """The best of several runs of `measure(side)`, taken in turns. Returns this checkout's seconds."""
        runs = [[measure(side)[:2] for side in (0, 1)] for _ in range(repeats or self.repeats)]
        (old, old_peak), (new, new_peak) = map(min, zip(*runs, strict=True))
        self.ratios.append(old / new)
        print(
            f"{name:52}{old:8.2f} s {new:8.2f} s {old / new:5.1f} times {old_peak:5.2f} GB {new_peak:5.2f} GB",
            flush=True,
        )
        return new


def mean_round(timer, side, command):
    """Over a whole labelling loop, with its last round, which writes the results."""
    with (EXAMPLES / "answers.csv").open() as file:
        truth = dict(csv.reader(file))
    timer.clear("out")
    rounds, sheet = [], timer.scratch / "out/to_label.csv"
    while True:
        rounds.append(timer.python(side, "-m", "credflow.cli", *command, "--budget", 200, "--out", "out"))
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
        timer.compare(f"{name}: first, with compilation", lambda s, c=command: timer.command(s, c, True), 1)
        timer.compare(f"{name}: again", lambda s, c=command: timer.command(s, c))
    for name, command in LOOPS.items():
        for side in (0, 1):
            timer.command(side, SMALL[name])
        timer.compare(f"{name}: a round of the loop", lambda s, c=command: mean_round(timer, s, c), 1)


def calls(timer):
    timer.input("mentions", 3_000_000)

    def second_call(side, setup):
        program = (
            f"import credflow, numpy, pandas, timeit; rng = numpy.random.default_rng(0); {setup}; call();"
        )
        peak = timer.python(side, "-c", program + "print(min(timeit.repeat(call, number=1, repeat=2)))")[1]
        return float((timer.scratch / "output").read_text().split()[-1]), peak

    for name, setup in CALLS.items():
        timer.compare(f"Python: {name}", lambda side, setup=setup: second_call(side, setup), 1)


def large(timer, name):
    writer, rows, command, in_release = LARGE[name]

    def run(side, rows):
        folder = timer.input(writer, rows)
        answers = ["--answers", folder / "answers.csv"] * (command != ["plan"])
        return timer.command(side, [*command, folder / "input.csv", *answers])

    for side in range(not in_release, 2):  # compiles
        run(side, rows // 100)
    if in_release:
        seconds = timer.compare(f"{name}: {rows:,} rows", lambda side: run(side, rows), 1)
    else:
        seconds, peak, _ = run(1, rows)
        print(f"{f'{name}: {rows:,} rows':63}{seconds:8.2f} s {peak:26.2f} GB")
    print(f"    {seconds / run(1, rows // 10)[0]:.1f} times the time of a tenth of the rows", flush=True)


def _workflow(timer, side, targets, overlay=None):
    checkout = timer.checkouts[side]
    options = ["--snakefile", checkout / "Snakefile", "--directory", f"run-{side}", "--cores", 2, *targets]
    return timer.python(
        side, "-m", "snakemake", *options, *(["--configfile", checkout / overlay] if overlay else [])
    )


def _runs(timer, size, overlay):
    """The first release's artifacts, and then the rest of the run."""
    timer.clear("run-0", "run-1", "compiled-0", "compiled-1")
    first = [_workflow(timer, side, FIRST_ARTIFACTS, overlay) for side in (0, 1)]
    timer.compare(f"{size}: the first release's artifacts", first.__getitem__, 1)

    def whole(side):
        seconds, peak, _ = _workflow(timer, side, [], overlay)
        return first[side][0] + seconds, max(first[side][1], peak)

    timer.compare(f"{size}: everything", whole, 1)


def tests(timer):
    """The last and longest step of `make test`, as committed and cold. Neither side has the real corpora."""
    checkouts = [timer.checkouts[0], first_release.unpack(timer.scratch / "head", "HEAD")]
    compileall.compile_dir(checkouts[1] / "src", quiet=2)

    def run(side):
        timer.clear(f"compiled-{side}")
        return timer.python(side, "-m", "pytest", "-n", 2, "--dist", "loadfile", within=checkouts[side])

    timer.compare("the tests", run, 1)


PARTS = {
    "small": small,
    "calls": calls,
    **{name: lambda timer, name=name: large(timer, name) for name in LARGE},
    "default": lambda timer: _runs(timer, "default run", None),
    "paper": lambda timer: _runs(timer, "paper-size run", "config/paper.yaml"),
    "tests": tests,
}

if __name__ == "__main__":
    options = side_by_side.parser(__doc__)
    options.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    options.add_argument("--repeats", type=int, default=3, help="of the short commands; the best counts")
    options = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        timer = Timer(Path(scratch), options.repeats)
        print(f"{'':52}{'0.1.0':>10} {'now':>10}")
        for part in options.parts:
            PARTS[part](timer)
    side_by_side.finish(side_by_side.geometric_mean(timer.ratios), least=round(min(timer.ratios), 2))
