"""What a run concludes about each claim: where its verdict survives every open choice, and what decides the rest."""

import json
from collections.abc import Iterable
from typing import Any

import pandas as pd

from credflow.papers.sensitivity import MAIN
from credflow.papers.verdicts import ERROR, FAILS, HOLDS


def listed(words: Iterable[str], joint: str = "and") -> str:
    *others, last = list(words) or [""]
    return f"{', '.join(others)} {joint} {last}" if others else last


class Conclusion:
    """One claim's rows of sensitivity.csv. Without rows it has no verdict on any corpus."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.rows = rows
        self.main = rows[rows["choice"] == MAIN].set_index("corpus")
        self._changed = rows[rows["verdict"] != rows["corpus"].map(self.main["verdict"])]

    def where(self, *verdicts: str) -> list[str]:
        """Return the corpora on which the main setting gives one of these verdicts."""
        return list(self.main.index[self.main["verdict"].isin(verdicts)])

    def robust(self, verdict: str) -> list[str]:
        """Return the corpora on which every choice gives this verdict."""
        return [corpus for corpus in self.where(verdict) if not self.deciders([corpus])]

    def ever(self, verdict: str) -> list[str]:
        """Return the corpora on which some choice gives this verdict."""
        return list(self.rows.loc[self.rows["verdict"] == verdict, "corpus"].unique())

    def deciders(self, corpora: Iterable[str]) -> list[str]:
        """Return the settings of which some value changes the verdict on one of these corpora."""
        return list(self._changed.loc[self._changed["corpus"].isin(list(corpora)), "choice"].unique())

    def changed_by(self, corpora: list[str]) -> dict[str, list[str]]:
        """Map each "setting = value" that changes the verdict on some of these corpora to those corpora."""
        rows = self._changed[self._changed["corpus"].isin(corpora)]
        return rows.groupby(rows["choice"] + " = " + rows["value"], sort=False)["corpus"].agg(list).to_dict()

    def changes(self, corpus: str) -> list[dict[str, Any]]:
        """Return the rows of one corpus whose verdict is not the main setting's."""
        return self._changed[self._changed["corpus"] == corpus].to_dict("records")

    def values(self, name: str, corpora: Iterable[str], choice: str = MAIN, value: str = MAIN) -> list[Any]:
        """Return the `estimate`, the `verdict` or one of the facts, on those of these corpora that have it."""
        rows = self.rows[(self.rows["choice"] == choice) & (self.rows["value"] == value)]
        known = {row["corpus"]: json.loads(row["facts"]) | row for row in rows.to_dict("records")}
        return [known[one][name] for one in corpora if pd.notna(known.get(one, {}).get(name))]

    def summary(self) -> dict[str, str]:
        """Return a row for a table of conclusions."""
        open_on: dict[str, list[str]] = {}
        for corpus in self.main.index:
            if settings := self.deciders([corpus]):
                open_on.setdefault(", ".join(settings), []).append(corpus)
        return {
            "claim": self.main["claim"].iloc[0],
            "holds under every choice": ", ".join(self.robust(HOLDS)),
            "fails under every choice": ", ".join(self.robust(FAILS)),
            "depends on": "; ".join(
                f"{settings} ({', '.join(corpora)})" for settings, corpora in open_on.items()
            ),
        }


def summary_table(sensitivity: pd.DataFrame, paper: str) -> pd.DataFrame:
    """Return a row for each claim of one paper. A corpus that decides it under no choice is not named."""
    rows = sensitivity[(sensitivity["paper"] == paper) & (sensitivity["kind"] != ERROR)]
    return pd.DataFrame(Conclusion(of_claim).summary() for _, of_claim in rows.groupby("id", sort=False))
