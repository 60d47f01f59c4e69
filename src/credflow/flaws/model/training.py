"""Draw a corpus's training articles, and say why a flaw cannot be learnt from them."""

import difflib
from collections.abc import Mapping

import numpy as np

from credflow.articles.corpus import draw, load_articles
from credflow.articles.dumps.catalogue import Catalogue
from credflow.articles.dumps.site import is_english, language_name
from credflow.articles.schema import FLAWS
from credflow.flaws.model.members import FOLDS, Training
from credflow.flaws.names import label
from credflow.flaws.sampling import shortage


def draw_training(
    catalogue: Catalogue, tags: Mapping[str, str], max_tagged: int, max_untagged: int, seed: int
) -> tuple[np.ndarray, Training]:
    """The marks of the drawn articles, and those articles. `tags` has the tag of each flaw asked for.

    All ten flaws are drawn, so that what is learnt of one does not depend on which others were asked for.
    """
    tags = {flaw: flaw for flaw in FLAWS} | dict(tags)
    pools = [(catalogue.tagged(tag), max_tagged) for tag in tags.values()]
    drawn = draw(
        catalogue, [*pools, (~catalogue.untagged, max_tagged), (catalogue.untagged, max_untagged)], seed
    )
    typical = draw(catalogue, [(np.ones(len(catalogue), bool), max_untagged)], seed)
    drawn |= typical
    arrays = load_articles(catalogue, drawn, ["terms"])
    return drawn, Training(
        arrays["features"],
        arrays["terms"],
        catalogue.title_keys[drawn],
        arrays["group"],
        catalogue.untagged[drawn],
        typical[drawn],
        {name: catalogue.tagged(tag)[drawn] for name, tag in tags.items()},
    )


def why_not_learnable(flaw: str, training: Training, catalogue: Catalogue) -> str | None:
    """The reason that these articles alone are not enough, if they are not."""
    y = training.labels[flaw]
    rows = y | training.untagged
    if not (reason := shortage(y[rows], training.groups[rows], FOLDS)):
        return None
    message = f"cannot learn {label(flaw)}: the dump gives {reason}"
    if not is_english(language := catalogue.languages[0]):
        return f"{message}. It is in {language_name(language)}, so name the flaw by that wiki's own template"
    if flaw not in FLAWS and not y.any():
        near = difflib.get_close_matches(flaw.lower(), FLAWS, 1)
        advice = f"did you mean {near[0]}?" if near else f"the usual flaws are {', '.join(FLAWS)}"
        return f"cannot learn {flaw}: no article has the template {{{{{flaw}}}}}; {advice}"
    return f"{message}; with --model, a model saved from other articles needs none"
