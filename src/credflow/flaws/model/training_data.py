"""Draw a corpus's training articles, and say why a flaw cannot be learnt from them."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from credflow.articles.corpus import draw, load_articles
from credflow.articles.dumps.catalogue import Catalogue
from credflow.articles.dumps.site import is_english, language_name
from credflow.articles.schema import FLAWS
from credflow.articles.templates import BLP_VARIANTS
from credflow.flaws.names import label
from credflow.flaws.sampling import shortage

FOLDS = 5
MIN_TAGGED = 2
"""With fewer distinct tagged articles, some fold's training set would have none."""


@dataclass(frozen=True)
class TrainingData:
    """The articles to learn from. Each array has a row for each article."""

    features: np.ndarray
    terms: np.ndarray
    title_keys: np.ndarray
    groups: np.ndarray
    untagged: np.ndarray
    typical: np.ndarray
    """Marks a uniform sample of the corpus, drawn without regard to tags."""
    labels: Mapping[str, np.ndarray]
    """Marks the tagged articles of each of the ten flaws, and of any other that was asked for."""

    def distinct(self, marked: np.ndarray) -> int:
        return len(np.unique(self.groups[marked]))

    def can_teach(self, y: np.ndarray) -> bool:
        others = np.setdiff1d(self.groups[self.untagged], self.groups[y])
        return self.distinct(y) >= MIN_TAGGED and len(others) >= 2 * FOLDS


def draw_training(
    catalogue: Catalogue, tags: Mapping[str, str], max_tagged: int, max_untagged: int, seed: int
) -> tuple[np.ndarray, TrainingData]:
    """Return a mask of the drawn articles, and their data. `tags` has the tag of each flaw asked for.

    All ten flaws are drawn, so that what is learnt of one does not depend on which others were asked for.
    A biography of a living person gets the BLP variant of a banner, so that variant counts as the flaw too.
    """
    tags = {flaw: flaw for flaw in FLAWS} | dict(tags)
    labels = {flaw: catalogue.tagged(tag, BLP_VARIANTS) for flaw, tag in tags.items()}
    pools = [(members, max_tagged) for members in [*labels.values(), ~catalogue.untagged]]
    drawn = draw(catalogue, [*pools, (catalogue.untagged, max_untagged)], seed)
    typical = draw(catalogue, [(np.ones(len(catalogue), bool), max_untagged)], seed)
    drawn |= typical
    arrays = load_articles(catalogue, drawn, ["terms"])
    return drawn, TrainingData(
        arrays["features"],
        arrays["terms"],
        catalogue.title_keys[drawn],
        arrays["group"],
        catalogue.untagged[drawn],
        typical[drawn],
        {flaw: y[drawn] for flaw, y in labels.items()},
    )


def why_not_learnable(flaw: str, training: TrainingData, catalogue: Catalogue) -> str | None:
    """Say why the flaw cannot be learnt from these articles alone, or return None if it can."""
    y = training.labels[flaw]
    rows = y | training.untagged
    if not (reason := shortage(y[rows], training.groups[rows], FOLDS)):
        return None
    message = f"cannot learn {label(flaw)}: the dump gives {reason}"
    if not is_english(language := catalogue.language):
        return f"{message}. It is in {language_name(language)}, so name the flaw by that wiki's own template"
    if flaw not in FLAWS and not y.any():
        near = difflib.get_close_matches(flaw.lower(), FLAWS, 1)
        advice = f"did you mean {near[0]}?" if near else f"the usual flaws are {', '.join(FLAWS)}"
        return f"cannot learn {flaw}: no article has the template {{{{{flaw}}}}}; {advice}"
    return f"{message}; with --model, a model saved from other articles needs none"
