"""True statements that `credflow.extract` returns at precision 0.9, beside BARGAIN on vote share."""

import side_by_side  # isort: skip

import numpy as np
from bargain_peer import quick_bargain
from score_cases import real_cases

from credflow import extract
from credflow.papers.credibility.corpora import load_corpus


def run(corpus, budget, seeds):
    """Mean true statements, misses, and the best time, on the corpus's labelled statements."""
    mentions = corpus.mentions[corpus.mentions["statement"].isin(corpus.labels.index)]
    tables = {"users": corpus.users, "posts": corpus.posts}
    true, misses, seconds = [], 0, []
    for seed in seeds:
        result, took = side_by_side.timed(
            lambda seed=seed: extract(
                mentions, corpus.labels.loc.__getitem__, budget=budget, seed=seed, **tables
            )
        )
        labels = corpus.labels.loc[result.selected]
        true.append(labels.sum())
        seconds.append(took)
        misses += labels.mean() < 0.9
    spread = f"{np.mean(true):,.0f} true (least {min(true):,}) of {corpus.labels.sum():,}"
    return np.mean(true), f"{spread}, {misses} misses in {len(seeds)}, {np.median(seconds):.2f} s"


if __name__ == "__main__":
    data_dir = side_by_side.parser(__doc__).parse_args().data_dir
    ratios = {}
    for name, (scores, truth) in real_cases(data_dir).items():
        ours, summary = run(load_corpus(name, data_dir), 1000, range(100, 150))
        rows = np.random.default_rng(0).permutation(len(truth))
        scores, truth = scores[rows], truth[rows]
        theirs = max(
            np.mean([truth[quick_bargain(scores, truth, 1000, thresholds, seed)].sum() for seed in range(20)])
            for thresholds in (20, 100)
        )
        ratios[name] = round(ours / theirs, 2)
        print(f"{name}, 1,000 labels: {summary}; BARGAIN {theirs:,.0f}", flush=True)
    print("simulated forum, 2,000 labels:", run(load_corpus("simulated"), 2000, range(100, 110))[1])
    side_by_side.finish(np.exp(np.log(list(ratios.values())).mean()), **ratios)
