"""What the benchmarks of flaw learning share: a whole corpus as training data, and a clock."""

import resource
from dataclasses import replace

import numpy as np
import pandas as pd

from credflow.articles.corpus import scan_corpus
from credflow.articles.schema import ALL_FEATURES
from credflow.flaws.model.training_data import draw_training

EVERY = 10**9


def read_training(sources, tags=None):
    """Every article, its features by name, and how many different banners it has."""
    with scan_corpus(sources) as (catalogue, _):
        _, training = draw_training(catalogue, tags or {}, EVERY, EVERY, 0)
        banners = np.zeros(len(catalogue), int)
        for numbers, block in catalogue.stream(["banners"]):
            banners[numbers] = [
                len(names.split("; ")) * bool(names) for names in block["banners"].to_pylist()
            ]
    return training, pd.DataFrame(training.features, columns=ALL_FEATURES), banners


def subset(training, rows):
    arrays = {
        name: getattr(training, name)[rows]
        for name in ("features", "terms", "title_keys", "groups", "untagged", "typical")
    }
    return replace(training, **arrays, labels={name: y[rows] for name, y in training.labels.items()})


def cpu_timed(work):
    """The result of `work()`, and the CPU seconds that it and its child processes took."""

    def clock():
        return sum(
            sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )

    start = clock()
    return work(), clock() - start
