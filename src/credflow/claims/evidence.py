"""Build the evidence table, which says who supports and who denies each statement, and in what words."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credflow.claims.codes import BLANK, content_codes, id_codes, pair_keys
from credflow.claims.graph import ClaimGraph
from credflow.tables import as_frame, parse_stances
from credflow.tables.lookup import cells_at, is_filled

NAMES_SHOWN = 5
LONGEST_QUOTE = 300
VOTES_AT_ONCE, QUOTES_AT_ONCE = 1 << 20, 20_000


def _names(
    graph: ClaimGraph, user: np.ndarray, statement: np.ndarray, place: np.ndarray, by_trust: np.ndarray
) -> pa.Array:
    """Return the names of the most trusted users of each statement that has a `place`."""
    standing, keys, count = np.argsort(by_trust), np.empty(len(user), np.int64), 0
    for start in range(0, len(user), VOTES_AT_ONCE):
        users, places = user[start : start + VOTES_AT_ONCE], place[statement[start : start + VOTES_AT_ONCE]]
        wanted = (places != BLANK) & (users < len(graph.users))
        some = pair_keys(places[wanted], standing[users[wanted]])
        keys[count : count + len(some)] = some
        count += len(some)
    keys[:count].sort()
    starts = np.searchsorted(keys[:count], np.arange(place.max() + 2, dtype=np.int64) << 32)
    shown = np.minimum(np.diff(starts), NAMES_SHOWN)
    offsets = np.append(0, np.cumsum(shown))
    firsts = np.repeat(starts[:-1] - offsets[:-1], shown) + np.arange(offsets[-1])
    names = pa.array(graph.users.astype(str).to_numpy(object), pa.large_string())
    lists = pa.LargeListArray.from_arrays(offsets, names.take(by_trust[keys[firsts].astype(np.int32)]))
    return pc.binary_join(lists, pa.scalar("; ", pa.large_string()))


def _quotes(
    graph: ClaimGraph, mentions: pd.DataFrame, positions: np.ndarray, place: np.ndarray, by_trust: np.ndarray
) -> pd.Series:
    """Return a quote for each of the `positions`, from the most trusted supporter who wrote any text."""
    place = place[id_codes(mentions["statement"])[0]]
    user = graph.users.get_indexer(mentions["user"]) if "user" in mentions else np.full(len(place), BLANK)
    standing = np.append(np.argsort(by_trust), len(by_trust))[user]
    usable = (place != BLANK) & mentions["text"].notna().to_numpy() & is_filled(mentions["text"])
    if "stance" in mentions:
        usable &= parse_stances(mentions["stance"]) > 0
    # Only these rows' text is copied, which would otherwise be most of the input.
    best_standing = np.full(len(positions) + 1, len(by_trust))
    np.minimum.at(best_standing, place[usable], standing[usable])
    usable &= standing == best_standing[place]
    kept, place = np.flatnonzero(usable), place[usable]
    rows = pd.DataFrame(
        {name: cells_at(mentions[name], kept).array for name in ("text", "offset") if name in mentions}
    )
    text = content_codes(rows["text"])
    matched = "offset" in rows and rows["offset"].dtype.kind in "iu"  # `extract_mentions` adds the offsets.
    order = np.lexsort((rows["offset"] if matched else text, text, place))
    best = order[np.diff(place[order], prepend=-1) > 0]
    best.sort()
    starts = range(0, max(len(best), 1), QUOTES_AT_ONCE)
    shortened = [_shortened(rows.iloc[best[start : start + QUOTES_AT_ONCE]], matched) for start in starts]
    del rows
    return pd.concat(shortened).set_axis(place[best]).reindex(range(len(positions)), fill_value="")


def _shortened(rows: pd.DataFrame, matched: bool) -> pd.Series:
    if matched:
        from credflow.claims.extraction import quotes

        return quotes(rows.astype({"text": "category"}))
    words = (" ".join(str(text)[: 2 * LONGEST_QUOTE].split()) for text in rows["text"].tolist())
    return pd.Series(
        [text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + " [...]" for text in words],
        dtype="str",
    )


def evidence_table(
    graph: ClaimGraph, mentions: pd.DataFrame, positions: np.ndarray, trust: pd.DataFrame
) -> pd.DataFrame:
    """Return a row for each statement at these distinct `positions`, in their order.

    `supporters` and `deniers` are counts. `supported_by` and `denied_by` name the most trusted of them, and
    `quote` is there if the mentions have text. `trust` is from `trust_table`, in any order.
    """
    mentions, positions = as_frame(mentions, "the mentions"), np.asarray(positions, dtype=np.intp)
    place = np.full(len(graph.statements), BLANK, dtype=np.int32)
    place[positions] = np.arange(len(positions))
    rows = pd.Index(trust["user"]).get_indexer(graph.users)
    by_trust = np.argsort(-trust["trust"].to_numpy()[rows], kind="stable")
    table = pd.DataFrame(
        {
            "statement": graph.statements[positions],
            "supporters": graph.supporters[positions].astype(int),
            "deniers": graph.deniers[positions].astype(int),
            "supported_by": _names(graph, graph.voter, graph.voted, place, by_trust).to_pandas(),
            "denied_by": _names(graph, graph.denier, graph.denied, place, by_trust).to_pandas(),
        }
    )
    if "text" in mentions:
        table["quote"] = _quotes(graph, mentions, positions, place, by_trust)
    return table
