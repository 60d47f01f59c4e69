"""The outputs of a finished run, from which its article is written."""

import json
from pathlib import Path

from credflow.errors import InputError
from credflow.papers.article.conclusions import Conclusion
from credflow.papers.verdicts import ERROR, FAILS, HOLDS
from credflow.papers.writing.artifacts import artifact_module, read_numbers

PAPERS = {"credibility": "The credibility paper", "flaws": "The flaw paper"}
OF_BOTH_PAPERS = ("replication.csv", "controls.csv", "sensitivity.csv")


class Run:
    def __init__(self, folder: Path) -> None:
        for name in ("record.json", *OF_BOTH_PAPERS):
            if not (folder / name).is_file():
                raise InputError(f"{folder} is not a finished run: it has no {name}")
        self.folder = folder
        self.record = json.loads((folder / "record.json").read_text(encoding="utf-8"))
        self.verdicts, self.controls, self.sensitivity = (
            read_numbers(folder / name) for name in OF_BOTH_PAPERS
        )

    def corpora(self, paper: str) -> list[str]:
        return [corpus["name"] for corpus in self.record["corpora"] if corpus["paper"] == paper]

    def conclusion(self, paper: str, claim_id: str) -> Conclusion:
        rows = self.sensitivity
        return Conclusion(rows[(rows["paper"] == paper) & (rows["id"] == claim_id)])

    def count_robust(self) -> tuple[int, int]:
        """Count the main verdicts that are "holds" or "does not hold", and those of them that no choice changes."""
        claims = self.sensitivity[self.sensitivity["kind"] != ERROR].groupby(["paper", "id"])
        conclusions = [Conclusion(rows) for _, rows in claims]
        decided = sum(len(one.where(HOLDS, FAILS)) for one in conclusions)
        return decided, sum(len(one.robust(HOLDS) + one.robust(FAILS)) for one in conclusions)

    def miss_rates(self, method: str, corpora: list[str], *, credit: bool) -> list[float]:
        """Return, for each corpus, the share of a method's outputs whose precision is below the threshold."""
        prefix, rates = "credited_" * credit, []
        for corpus in corpora:
            rows = read_numbers(self.folder / "credibility" / corpus / "guarantee.csv").query(
                "method == @method"
            )
            if outputs := (rows["draws"] - rows[f"{prefix}empty_draws"]).sum():
                rates.append(rows[f"{prefix}misses"].sum() / outputs)
        return rates

    def artifacts_of(self, paper: str) -> dict[str, list[Path]]:
        """Return the CSV files of one paper's figures and tables by their stem. Several are one for each corpus."""
        found: dict[str, list[Path]] = {}
        for place in ["", *self.corpora(paper)]:
            for caption in sorted((self.folder / paper / place).glob("*.json")):
                if artifact_module(caption.stem):
                    found.setdefault(caption.stem, []).append(caption.with_suffix(".csv"))
        return found

    @property
    def artifacts(self) -> list[Path]:
        """The CSV of every figure and table."""
        own = [csv for paper in PAPERS for files in self.artifacts_of(paper).values() for csv in files]
        return [*own, *(self.folder / name for name in OF_BOTH_PAPERS)]
