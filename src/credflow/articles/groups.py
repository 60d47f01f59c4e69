"""Group the articles that must stay on one side of a split: revisions, namesakes and near-copies."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

_BAND = 2
MIN_SIMILARITY = 0.6


def _first_alike(keys: np.ndarray) -> np.ndarray:
    """Return, for each row, the index of the first row that has the same key."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first[inverse]


def find_groups(titles: pd.Series, signatures: np.ndarray) -> np.ndarray:
    """Return a group number for each article.

    Two articles join if their titles match without a trailing "(...)", or if their min-hash signatures agree in
    MIN_SIMILARITY of their values. Candidate pairs come from locality-sensitive hashing of bands of values.
    """
    rows = np.arange(len(titles))
    base_titles = titles.str.replace(r"\s*\([^()]*\)$", "", regex=True).str.casefold()
    partners = [_first_alike(pd.factorize(base_titles)[0])]
    has_text = signatures.any(axis=1)
    for band in range(0, signatures.shape[1], _BAND):
        candidates = _first_alike(signatures[:, band : band + _BAND].sum(axis=1))
        is_similar = (signatures == signatures[candidates]).mean(axis=1) >= MIN_SIMILARITY
        partners.append(np.where(is_similar & has_text, candidates, rows))
    edges = (np.tile(rows, len(partners)), np.concatenate(partners))
    graph = coo_array((np.ones(len(edges[0])), edges), shape=(len(rows), len(rows)))
    return connected_components(graph, directed=False)[1].astype(np.int64)
