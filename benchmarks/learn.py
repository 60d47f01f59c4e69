"""True items that `certify --learn` returns at precision 0.9 and confidence 0.9, beside scikit-learn and BARGAIN.

The sets are tables of id, text and label in DATA_DIR/texts. The learner was developed on transfers and depression, and
on openings of Wikipedia articles. No choice was made on top-ups, spam or nudging.

With --useless, a column of unrelated text is put beside good simulated scores. With --scale N, the commands are timed
on N generated texts.
"""

import side_by_side  # isort: skip

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from learn_peers import label_the_top, learn_then_bargain, tfidf
from score_cases import synthetic_cases

import credflow
from credflow.learning import columns

BUDGETS = (100, 200, 400)
CERTIFIABLE, REVIEWS = ("transfers", "top-ups", "spam"), ("depression", "nudging")
GOOD_SCORES = (
    "strong classifier",
    "rare positives",
    "small set",
    "calibrated",
    "gentle slope",
    "noisy plateau",
    "cliff",
)


def read_set(data_dir, name):
    table = pd.read_csv(data_dir / "texts" / f"{name}.csv.xz", keep_default_na=False)
    return table[["text"]], table["label"].to_numpy() == 1


def ours(scores, truth, budget, seeds, **learning):
    """Return the mean number of true items, and the number of runs that missed the precision."""
    results = (
        credflow.certify(scores, truth.__getitem__, budget=budget, seed=seed, **learning) for seed in seeds
    )
    returned = [truth[result.selected] for result in results]
    return np.mean([labels.sum() for labels in returned]), sum(
        labels.sum() < 0.9 * len(labels) for labels in returned
    )


def beside_the_peer(options, seeds):
    rows = []
    for name in options.sets:
        texts, truth = read_set(options.data_dir, name)
        features = tfidf(texts["text"])
        for budget in BUDGETS:
            peer = label_the_top if name in REVIEWS else learn_then_bargain
            row = {"set": name, "budget": budget}
            row["peer"] = np.mean([peer(features, truth, budget, seed) for seed in seeds], axis=0).max()
            row["credflow"], row["missed"] = ours(None, truth, budget, seeds, learn=texts)
            if options.embeddings and name in CERTIFIABLE:
                learning = {"learn": texts, "embeddings": options.embeddings}
                row["embeddings"], row["missed with"] = ours(None, truth, budget, seeds, **learning)
            rows.append(row)
            print(row, file=sys.stderr, flush=True)
    table = pd.DataFrame(rows)
    print(table.round().to_string(index=False))
    ratios = {
        f"{column} on {kind}": side_by_side.geometric_mean(part[column] / part["peer"])
        for kind, part in table.groupby(np.where(table["set"].isin(REVIEWS), "reviews", "the others"))
        for column in part.filter(["credflow", "embeddings"]).dropna(axis=1)
    }
    side_by_side.finish(ratios.get("credflow on the others", np.nan), **ratios)


def beside_a_good_score(options, seeds):
    texts, rows = read_set(options.data_dir, "transfers")[0], []
    for name in GOOD_SCORES:
        scores, truth = (values[: len(texts)] for values in synthetic_cases()[name])
        for budget in BUDGETS:
            alone = ours(scores, truth, budget, seeds)[0]
            found, missed = ours(scores, truth, budget, seeds, learn=texts[: len(truth)])
            rows.append(
                {
                    "simulated scores": name,
                    "budget": budget,
                    "alone": alone,
                    "ratio": found / alone,
                    "missed": missed,
                }
            )
    table = pd.DataFrame(rows)
    print(table.round(2).to_string(index=False))
    side_by_side.finish(side_by_side.geometric_mean(table["ratio"]), least=round(table["ratio"].min(), 2))


def at_scale(options):
    """Time each round of the command on distinct texts, each of which joins halves of two bank questions."""
    texts, truth = read_set(options.data_dir, "transfers")
    first, second = np.random.default_rng(0).integers(len(truth), size=(2, options.scale))
    questions = texts["text"].to_numpy(object)
    joined = (f"{a} {b[len(b) // 2 :]}" for a, b in zip(questions[first], questions[second], strict=True))
    with tempfile.TemporaryDirectory() as folder:
        items, out = Path(folder, "items.csv"), Path(folder, "audit")
        pd.DataFrame({"id": range(options.scale), "text": joined}).to_csv(items, index=False)
        command = [sys.executable, "-m", "credflow.cli", "certify", items, "--out", out, "--learn", "text"]
        for number in range(1, 12):
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            _, status, used = os.wait4(
                subprocess.Popen([*command, "--budget=400", "--seed=0"], **quiet).pid, 0
            )
            print(
                f"round {number}: {used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 2**20:.2f} GiB",
                flush=True,
            )
            if os.waitstatus_to_exitcode(status) != 3:
                break
            sheet = pd.read_csv(out / "to_label.csv")
            sheet.assign(label=truth[first[sheet["id"]]] * 1).to_csv(out / "to_label.csv", index=False)
        print(f"{len(pd.read_csv(out / 'selected.csv')):,} selected of {truth[first].sum():,} true")


def main():
    parser = side_by_side.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--sets", nargs="+", default=[*CERTIFIABLE, *REVIEWS])
    parser.add_argument("--embeddings", help="a model to try as well, such as Xenova/all-MiniLM-L6-v2")
    parser.add_argument("--useless", action="store_true")
    parser.add_argument("--scale", type=int)
    options = parser.parse_args()
    if options.scale:
        return at_scale(options)
    # The vectors depend on no label or seed, so the runs share them, as the rounds in a folder do.
    cache, compute = options.data_dir / "vectors", columns.text_vectors
    columns.text_vectors = lambda texts, model, _: compute(texts, model, cache / str(len(texts)))
    (beside_a_good_score if options.useless else beside_the_peer)(options, range(options.seeds))


if __name__ == "__main__":
    main()
