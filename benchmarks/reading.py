"""Reading tables and posts, beside the first release: CPU time and peak memory, each in its own process.

Memory is the peak beyond what the imports and the input take. `ratio` is the least speed-up.
"""

import side_by_side  # isort: skip

import json
import re
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

import first_release
import numpy as np
import pandas as pd

SOURCE = Path(__file__).parents[1] / "src"
EXAMPLES = Path(__file__).parents[1] / "examples"


def write_inputs(folder, rows, posts, data_dir):
    rng = np.random.default_rng(0)
    statement = rng.integers(rows // 10, size=rows)
    mentions = {"user": rng.integers(rows // 200, size=rows), "post": np.arange(rows), "statement": statement}
    pd.DataFrame({**mentions, "subject": statement // 100}).to_csv(folder / "mentions.csv", index=False)
    # Real prose where there is some, since its many distinct words cost more than a simulator's few.
    claims = [json.loads(file.read_bytes()) for file in sorted(data_dir.glob("claims/snopes/*.json"))]
    prose = [text for part in claims for claim in part.values() for _, text, _ in claim["evidences"]]
    print(
        "posts:", "the examples' sentences" + (" before passages of the snopes corpus" if prose else " alone")
    )
    sentences = pd.read_csv(EXAMPLES / "posts.csv")["text"].to_numpy()
    text = rng.choice(sentences, posts) + " " + rng.choice(np.array(prose or sentences, object), posts)
    pd.DataFrame({"user": rng.integers(posts // 20, size=posts), "text": text}).to_csv(
        folder / "posts.csv", index=False
    )


def jobs(folder):
    """For each job, a function that makes its input and returns the work, which returns a value to compare."""
    from credflow import tables

    current = hasattr(tables, "content_checksum")

    def mentions():
        if not current:
            from credflow.labelling.tasks import fingerprint
        options = {"categories": ["user", "statement", "subject"]} if current else {}

        def work():
            table = tables.read_table(
                folder / "mentions.csv", ["user", "statement"], ["post", "subject"], **options
            )
            tables.content_checksum(table) if current else fingerprint(Path(__file__), table)
            # Ranking needs each id as a code, which a categorical already has.
            codes = [table[name].astype("category").array.codes for name in ("user", "statement", "subject")]
            return [len(table), *(int(column.max()) for column in codes)]

        return work

    def posts():
        return tables.read_table(folder / "posts.csv", ["user", "text"])

    def features():
        from credflow.claims.text.features import text_features

        texts = posts()["text"]
        return lambda: [zlib.crc32(column.to_numpy().tobytes()) for _, column in text_features(texts).items()]

    def statements():
        from credflow.claims.extraction import extract_mentions

        table, terms = posts(), tables.read_table(EXAMPLES / "vocabulary.csv", ["kind", "name"], ["synonym"])
        return lambda: extract_mentions(table, terms).empty  # the rules differ between releases

    return {
        "small table": lambda: (
            lambda: len(tables.read_table(EXAMPLES / "scores.csv", ["id", "score"], numbers=["score"]))
        ),
        "mentions: read, checksum, codes": mentions,
        "posts: read": lambda: lambda: len(posts()),
        "posts: text features": features,
        "posts: statements": statements,
    }


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def run_job(folder, name):
    work = jobs(folder)[name]()
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before, start = megabytes("VmRSS"), time.process_time()
    value = work()
    print(json.dumps([value, time.process_time() - start, megabytes("VmHWM") - before]))


def measure(source, *arguments):
    command = [sys.executable, __file__, "--job", *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=first_release.importing(source)))


if __name__ == "__main__":
    options = side_by_side.parser(__doc__)
    options.add_argument("--rows", type=int, default=3_000_000)
    options.add_argument("--posts", type=int, default=200_000)
    options.add_argument("--job", nargs=2, help="internal: a folder of inputs and one job's name")
    given = options.parse_args()
    if given.job:
        sys.exit(run_job(Path(given.job[0]), given.job[1]))
    ratios = {}
    with tempfile.TemporaryDirectory() as folder:
        release = first_release.unpack(Path(folder) / "release") / "src"
        write_inputs(Path(folder), given.rows, given.posts, given.data_dir)
        for name in jobs(Path(folder)):
            (old, old_time, old_peak), (new, new_time, new_peak) = (
                measure(source, folder, name) for source in (release, SOURCE)
            )
            if old != new:
                raise SystemExit(f"{name}: the answers differ, {old} against {new}")
            ratios[name] = round(old_time / new_time, 1)
            print(f"{name}: {new_time:.2f} s, {new_peak:.0f} MB against {old_time:.2f} s, {old_peak:.0f} MB")
    side_by_side.finish(min(ratios.values()), speedups=ratios)
