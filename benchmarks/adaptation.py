"""A model of the Dang and Ignat articles on those about country music, of which only a few keep their tag.

The AUC is of the articles that lost the tag against the untagged ones. Other banners stay on, for both sides.
"""

import side_by_side  # isort: skip

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from flaw_data import read_training
from sklearn.metrics import roc_auc_score

from credflow.flaws.model.adaptation import adapt
from credflow.flaws.model.members import Model, fit_member
from credflow.papers.flaws.corpora.public import dang_ignat_sources

FLAW = "refimprove"

options = side_by_side.parser(__doc__)
options.add_argument("--target", type=Path, help="default: wikipedia/country-music.tar.gz in the data folder")
options.add_argument("--draws", type=int, default=10, help="of the tags that stay on")
arguments = options.parse_args()
source, _, _ = read_training(dang_ignat_sources(arguments.data_dir))
target, _, banners = read_training(
    arguments.target or arguments.data_dir / "wikipedia" / "country-music.tar.gz"
)
saved, y = Model([FLAW], [fit_member(source, [FLAW], 0)]), target.labels[FLAW]

rows = []
for count in (0, 5, 20, int(y.sum())):
    for seed in range(arguments.draws):
        kept = np.isin(
            np.arange(len(y)), np.random.default_rng(seed).choice(np.flatnonzero(y), count, replace=False)
        )
        untagged = target.untagged | (y & ~kept & (banners == 1))
        training = replace(target, untagged=untagged, labels=target.labels | {FLAW: kept})
        local = fit_member(training, [FLAW], seed)
        models = {
            "saved alone": saved,
            "local alone": Model([FLAW], [local]),
            "both": adapt(saved, local, [FLAW], training),
        }
        # With every tag on there is no rest, and the scores of the tagged articles are held out anyway.
        judged = target.untagged | (y & ~kept if count < y.sum() else y)
        scores = {
            name: model.explain(target.features, target.terms, target.title_keys)[0][0]
            for name, model in models.items()
        }
        rows.append(
            {"tags": count} | {name: roc_auc_score(y[judged], own[judged]) for name, own in scores.items()}
        )
table = pd.DataFrame(rows)
gain = (table["both"] - table["local alone"]).groupby(table["tags"])
means = (
    table.groupby("tags")
    .mean()
    .assign(least_gain=gain.min(), draws_worse=gain.agg(lambda one: (one < 0).sum()))
)
print(f"Mean AUC over {arguments.draws} draws. With no tag, the local model knows only the other banners.")
print(means.round(3).to_string())
errors = 1 - means.loc[5]
side_by_side.finish(errors["local alone"] / errors["both"], auc=means["both"].round(3).to_dict())
