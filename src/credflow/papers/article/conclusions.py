"""The article's conclusions, as sentences that follow from a run's verdicts."""

from collections.abc import Sequence

import pandas as pd

from credflow.papers.controls import MOST_WRONG
from credflow.papers.verdicts import ERROR, EXTRA, FAILS, HOLDS, INCONCLUSIVE, PAPER

MIXED, OPEN = "mixed", "open"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def outcome(verdicts: pd.Series) -> str:
    """One claim over all corpora. Those that decide nothing do not count against those that do."""
    decided = set(verdicts) & {HOLDS, FAILS}
    return MIXED if len(decided) == 2 else decided.pop() if decided else OPEN


def outcomes(verdicts: pd.DataFrame, kind: str) -> dict[str, pd.DataFrame]:
    """The claims of one kind by their outcome, a row each."""
    rows = verdicts[verdicts["kind"] == kind]
    found = rows.groupby("id", sort=False)["verdict"].transform(outcome)
    return {name: rows[found == name].drop_duplicates("id") for name in (HOLDS, MIXED, FAILS, OPEN)}


def _tally(by_outcome: dict[str, pd.DataFrame], several_corpora: bool) -> str:
    wordings = {
        HOLDS: ("holds", "hold", " wherever the data decide" * several_corpora),
        MIXED: ("holds", "hold", " on some corpora and not on others"),
        FAILS: ("does not hold", "do not hold", " on any corpus that decides" * several_corpora),
        OPEN: ("stays open", "stay open", ""),
    }
    return listed(
        [
            counted(len(by_outcome[name]), one, many) + where
            for name, (one, many, where) in wordings.items()
            if len(by_outcome[name])
        ]
    )


def _on(corpora: list[str]) -> str:
    return f"on {corpora[0]} alone" if len(corpora) == 1 else f"on {len(corpora)} corpora"


def paper_conclusions(name: str, verdicts: pd.DataFrame) -> list[str]:
    """For one paper's rows of replication.csv."""
    corpora = list(verdicts["corpus"].unique())
    claims, several = outcomes(verdicts, PAPER), len(corpora) > 1
    where = counted(len(corpora), "corpus", "corpora") if several else f"the corpus “{corpora[0]}”"
    total = counted(sum(map(len, claims.values())), "claim")
    sentences = [f"We judge {total} of {name} on {where}: {_tally(claims, several)}."]
    for found, lead in [(HOLDS, "The data support"), (FAILS, "The data contradict")]:
        rows = verdicts[verdicts["id"].isin(claims[found]["id"]) & (verdicts["verdict"] == found)]
        # A claim that one corpus decides must not read like one that all do.
        deciding = sorted(rows.groupby("claim", sort=False)["corpus"], key=lambda claim: -len(claim[1]))
        named = [f"“{claim}”" + f" ({_on(list(names))})" * several for claim, names in deciding]
        sentences += [f"{lead} {'; '.join(named)}."] * bool(named)
    if len(claims[OPEN]):
        still_open = verdicts[verdicts["id"].isin(claims[OPEN]["id"])]
        unclear = still_open.loc[still_open["verdict"] == INCONCLUSIVE, "id"].nunique()
        reasons = {
            "cannot be tested on this data": len(claims[OPEN]) - unclear,
            "can be tested but gave no clear answer": unclear,
        }
        counts = [f"{count} {reason}" for reason, count in reasons.items() if count]
        sentences.append(f"Of those left open, {listed(counts)}.")
    return sentences


def overall_conclusions(verdicts: pd.DataFrame, controls: pd.DataFrame) -> list[str]:
    """What the controls showed, and what is kept out of the tallies."""
    tried = controls[controls["untestable"] < 1]
    passed = int((tried["wrong"] <= MOST_WRONG).sum())
    sentences = [
        "Each rule was also applied where its claim was planted as true, and as false: "
        f"{passed:,} of the {len(tried):,} controls that could be run pass."
    ]
    if passed < len(tried):
        sentences.append("No verdict is given where one fails.")
    apart = verdicts.assign(id=verdicts["paper"] + "/" + verdicts["id"])
    extra = sum(map(len, outcomes(apart, EXTRA).values()))
    errors = len(outcomes(apart, ERROR)[FAILS])
    sentences.append(
        f"Outside the tallies we make {counted(extra, 'check')} of our own, "
        f"and find {counted(errors, 'error')} in the papers as printed."
    )
    return sentences
