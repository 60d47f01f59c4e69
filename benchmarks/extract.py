"""True statements that `credflow.extract` returns at precision 0.9 and confidence 0.9, beside two off-the-shelf steps.

The peer is crowd-kit's Dawid-Skene, whose chances go to BARGAIN with the same budget. BARGAIN returns the
true labels that it buys, as credflow does, and gets the better of two settings in each cell.
"""

import side_by_side  # isort: skip

import time
import warnings

import numpy as np
import pandas as pd
from bargain_peer import quick_bargain
from claim_sets import CROWD, HELD_OUT, SHAPES, public_set, simulated_set
from truth_inference_peers import bwa, dawid_skene, ebcc

from credflow import extract

BUDGETS = (100, 200, 400)
PEERS = {"Dawid-Skene": dawid_skene, "BWA": bwa, "EBCC": ebcc}
SCORED = {}
OPEN_ENDED = {"weather": (250, 1000), "book": (250, 1000)}


def cpu_timed(work, repeats=1):
    """The result of `work()` and its least CPU time in seconds."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return result, min(seconds)


def run(corpus, budget, seed=0, statements=None, known=None):
    tables = {"users": corpus.users, "posts": corpus.posts, "statements": statements}
    return extract(
        corpus.mentions, corpus.labels.loc.__getitem__, budget=budget, seed=seed, known=known, **tables
    )


def ours(corpus, budget, seeds, statements=None, known=None):
    """The mean number of true statements, and the runs that missed the precision."""
    returned = [corpus.labels.loc[run(corpus, budget, seed, statements, known).selected] for seed in seeds]
    return np.mean([labels.sum() for labels in returned]), sum(labels.mean() < 0.9 for labels in returned)


def peer_scores(method, name, corpus):
    """A peer's score for each labelled statement, and its time. EBCC's are too slow to compute twice."""
    if (method, name) not in SCORED:
        SCORED[method, name] = _peer_scores(
            PEERS[method], corpus, 3 if name in CROWD and method != "EBCC" else 1
        )
    return SCORED[method, name]


def _peer_scores(peer, corpus, repeats):
    votes = corpus.mentions.rename(columns={"subject": "task", "user": "worker", "value": "label"})
    with warnings.catch_warnings(action="ignore"):
        table, seconds = cpu_timed(lambda: peer(votes[["task", "worker", "label"]]), repeats)
    rows = votes.drop_duplicates("statement").set_index("statement").loc[corpus.labels.index]
    scores = table.to_numpy()[table.index.get_indexer(rows["task"]), table.columns.get_indexer(rows["label"])]
    return pd.Series(scores, corpus.labels.index), seconds


def with_bargain(scores, labels, budget, seeds):
    def found(thresholds, seed):
        rows = np.random.default_rng(seed).permutation(len(labels))
        truth = labels.to_numpy()[rows]
        return truth[quick_bargain(scores.to_numpy()[rows], truth, budget, thresholds, seed)].sum()

    return max(np.mean([found(thresholds, seed) for seed in seeds]) for thresholds in (20, 100))


def accuracy(scores, corpus):
    """Of each subject's best answer among those given. A tie counts as a draw by lot."""
    subject = corpus.mentions.groupby("statement")["subject"].first()[scores.index]
    best = scores == scores.groupby(subject).transform("max")
    return corpus.labels[scores.index][best].groupby(subject).mean().mean()


def without_labels(data_dir):
    rows = {}
    for name in CROWD:
        corpus = public_set(name, data_dir)
        result, seconds = cpu_timed(lambda corpus=corpus: run(corpus, 0), repeats=3)
        scored = {"credflow": (result.scores, seconds)}
        scored |= {method: peer_scores(method, name, corpus) for method in PEERS}
        rows[name] = {("accuracy", method): accuracy(s, corpus) for method, (s, _) in scored.items()}
        rows[name] |= {("seconds", method): seconds for method, (_, seconds) in scored.items()}
    table = pd.DataFrame(rows).T
    table.loc["mean"] = table.mean()
    print(f"With no labels:\n{table.round(3).to_string()}\n", flush=True)
    return table.loc["mean"]


def with_labels(sets, seeds):
    """`sets` maps names to a corpus and its statement features. Peers run where users choose among classes."""
    rows = []
    for name, (corpus, statements) in sets.items():
        classes = {"user", "value"} <= set(corpus.mentions) and corpus.mentions["value"].nunique() <= 20
        # EBCC takes minutes on perception's 16 classes and 45,000 subjects.
        usable = [method for method in PEERS if classes and (method, name) != ("EBCC", "perception")]
        scores = {method: peer_scores(method, name, corpus)[0] for method in usable}
        for budget in OPEN_ENDED.get(name, BUDGETS):
            true, misses = ours(corpus, budget, seeds, statements)
            theirs = {method: with_bargain(s, corpus.labels, budget, seeds) for method, s in scores.items()}
            row = {"set": name, "held out": name in HELD_OUT, "true": corpus.labels.sum(), "labels": budget}
            rows.append(row | {"credflow": true, "miss %": 100 * misses / len(seeds)} | theirs)
    table = pd.DataFrame(rows)
    table["ratio"] = table["credflow"] / table["Dawid-Skene"]
    shown = table.to_string(
        index=False, na_rep="", float_format="{:.0f}".format, formatters={"ratio": "{:.2f}".format}
    )
    print(shown, end="\n\n", flush=True)
    return table


def with_known_labels(corpus, seeds):
    """Free labels of one kind must not cost output."""
    labels = corpus.labels.sample(frac=1, random_state=0)
    for kind, known in {
        "no": None,
        "300 true": labels[labels][:300],
        "300 false": labels[~labels][:300],
    }.items():
        print(
            f"bare forum, 400 labels and {kind} known labels: {ours(corpus, 400, seeds, known=known)[0]:,.0f}"
        )


def geometric_mean(ratios):
    return round(float(np.exp(np.log(ratios).mean())), 2)


if __name__ == "__main__":
    options = side_by_side.parser(__doc__)
    options.add_argument("--seeds", type=int, default=30, help="runs in each cell")
    options.add_argument("--simulated", action="store_true", help="the simulated shapes, not the public sets")
    options = options.parse_args()
    seeds, details = range(100, 100 + options.seeds), {}
    if options.simulated:
        print("Simulated sets:")
        sets = {name: simulated_set(name, seed=1) for name in SHAPES}
        with_known_labels(sets["bare forum"][0], seeds)
    else:
        means = without_labels(options.data_dir)
        details["accuracy_gain"] = round(means["accuracy", "credflow"] - means["accuracy", "Dawid-Skene"], 4)
        details["time_share"] = round(means["seconds", "credflow"] / means["seconds", "Dawid-Skene"], 2)
        names = (*CROWD, "polls", "perception", *OPEN_ENDED)
        sets = {name: (public_set(name, options.data_dir), None) for name in names}
    table = with_labels(sets, seeds)
    side_by_side.finish(
        geometric_mean(table["ratio"]),
        least=round(table["ratio"].min(), 2),
        **({} if options.simulated else {"held_out": geometric_mean(table["ratio"][table["held out"]])}),
        **{method: geometric_mean(table["credflow"] / table[method]) for method in ("BWA", "EBCC")},
        worst_miss_percent=round(table["miss %"].max(), 1),
        **details,
    )
