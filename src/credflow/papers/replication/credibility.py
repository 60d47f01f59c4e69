"""The credibility paper's claims, each with the rule that decides it."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from credflow.papers.credibility import published
from credflow.papers.credibility.methods import PAPER_SEARCH
from credflow.papers.credibility.summaries import best_within, ratio_to_baseline
from credflow.papers.intervals import mean_interval, share_interval
from credflow.papers.replication.verdicts import Claim, Verdict

NEGLIGIBLE = 0.02  # the paper's own word for a shortfall of this size
NO_TEXT = "The corpus has no text."
NO_RUN = "The run has no such threshold."
NO_OUTPUT = "The search returned nothing."


def _steps(bins: pd.DataFrame) -> np.ndarray:
    """Each rise in precision from one bin to the next, with Newcombe's interval for a difference."""
    value, low, high = bins[["precision", "low", "high"]].to_numpy().T
    rise, below, above = np.diff(value), value - low, high - value
    return np.array([rise, rise - np.hypot(below[1:], above[:-1]), rise + np.hypot(above[1:], below[:-1])])


def _figure2(bins: pd.DataFrame) -> Iterator[Verdict]:
    affect = bins[bins["feature"] == "affect"]
    length = bins[(bins["feature"] == "post length") & (bins["bin_to"] < 1)]
    for rows, feature, reported in [
        (affect, "affect", "non-decreasing"),
        (length, "post length", "up to 0.8"),
    ]:
        measure = "the smallest rise in precision between bins"
        claim = Claim(
            "Figure 2", f"Precision does not fall as {feature} rises", reported, measure, -NEGLIGIBLE
        )
        yield claim.judge(*_steps(rows).min(axis=1)) if len(rows) > 1 else claim.untestable(NO_TEXT)
    before, after = published.AFFECT_PRECISION.values()
    half = round((after - before) / 2, 3)
    claim = Claim(
        "Figure 2", "Precision climbs over the top two affect bins", f"{before} to {after}", "the rise", half
    )
    yield claim.judge(*_steps(affect)[:, -1]) if len(affect) > 1 else claim.untestable(NO_TEXT)


def _judge_mean(claim: Claim, values: pd.Series) -> Verdict:
    if values.isna().all():
        return claim.untestable(NO_OUTPUT if len(values) else NO_RUN)
    return claim.judge(*mean_interval(values.dropna()))


def _figure3(search: pd.DataFrame) -> Verdict:
    share = f"{published.LEVELS_OFF_AT:.0%}"
    measure = f"at τ = 0.9, the output at {share} of the labels over the final output"
    claim = Claim("Figure 3", f"Output levels off by {share} of the labels", share, measure, 0.95)
    runs = search[search["tau"] == 0.9]
    if runs["final"].all():
        return claim.untestable(NO_OUTPUT if len(runs) and runs["empty"].all() else "focus_tau is not 0.9.")
    early = best_within(runs, np.array([int(published.LEVELS_OFF_AT * runs["labelled"].iloc[0])]))
    final = runs[runs["final"] & ~runs["empty"]].set_index("draw")["size"]
    return _judge_mean(claim, early.set_index("draw")["size"] / final)


def _table1(final: pd.DataFrame) -> Iterator[Verdict]:
    for tau, precision in published.TABLE1_PRECISION.items():
        runs, share = final[final["tau"] == tau], published.TABLE1_LABEL_SHARE[tau]
        least = round(tau - NEGLIGIBLE, 2)
        claim = Claim(
            "Table 1",
            f"Mean precision is at most {NEGLIGIBLE} short of τ = {tau}",
            f"{precision}",
            "mean true precision",
            least,
        )
        yield _judge_mean(claim, runs["precision"])
        most = round(share + 0.05, 2)
        claim = Claim(
            "Table 1",
            f"Few labels are needed at τ = {tau}",
            f"{share:.0%}",
            "the share labelled",
            at_most=most,
        )
        yield _judge_mean(claim, runs["label_share"].mask(runs["empty"]))
    sizes = ", ".join(f"{size:,}" for size in published.TABLE1_SIZE.values())
    claim = Claim(
        "Table 1", "Output shrinks as τ rises", sizes, "the size at 0.9 over the size at 0.8", at_most=1
    )
    loose, strict = (final[final["tau"] == tau].set_index("draw")["size"] for tau in (0.8, 0.9))
    yield _judge_mean(claim, strict / loose.where(loose > 0)) if len(strict) else claim.untestable(NO_RUN)


def _figure4(trials: pd.DataFrame) -> Iterator[Verdict]:
    ratios = ratio_to_baseline(trials).query("method == @PAPER_SEARCH").set_index("tau")
    ratios = ratios[["ratio", "ratio_low", "ratio_high"]].dropna(subset="ratio").fillna(np.inf)
    undefined = "MIRA returned nothing, or the run has no such threshold."
    claim = Claim("Figure 4", "The search always returns more than MIRA", "above 1", "the smallest ratio", 1)
    yield claim.judge(*ratios.min()) if len(ratios) else claim.untestable(undefined)
    claim = Claim("Figure 4", "It returns nearly 6 times as much at τ = 0.82", "nearly 6", "the ratio", 5)
    yield claim.judge(*ratios.loc[0.82]) if 0.82 in ratios.index else claim.untestable(undefined)


def _figure5(final: pd.DataFrame) -> Iterator[Verdict]:
    runs, reported = final[final["tau"] == 0.9], published.CALIBRATION[0.9]
    ends = round(reported - NEGLIGIBLE, 2), round(reported + NEGLIGIBLE, 2)
    claim = Claim(
        "Figure 5", f"Precision is {reported} at τ = 0.9", f"{reported}", "mean true precision", *ends
    )
    yield _judge_mean(claim, runs["precision"])
    measure = "the worst mean shortfall over thresholds"
    claim = Claim(
        "Figure 5", "Any shortfall is negligible", f"under {NEGLIGIBLE}", measure, at_most=NEGLIGIBLE
    )
    shortfalls = [
        mean_interval(tau - rows["precision"]) for tau, rows in final[~final["empty"]].groupby("tau")
    ]
    yield claim.judge(*np.max(shortfalls, axis=0)) if shortfalls else claim.untestable(NO_OUTPUT)
    measure = "at τ = 0.9, the share of outputs below τ"
    claim = Claim("Title", "The search guarantees its precision", "at 90% confidence", measure, at_most=0.1)
    missed = runs.loc[~runs["empty"], "missed"]
    if len(missed):
        low, high = share_interval(missed.sum(), len(missed))
        yield claim.judge(missed.mean(), float(low), float(high))
    else:
        yield claim.untestable(NO_OUTPUT if len(runs) else NO_RUN)


def _as_printed(findings: Mapping[str, float]) -> Iterator[Verdict]:
    share = findings["literal_returned"] / findings["statements"]
    measure = "the share of statements returned with every weight at 1"
    claim = Claim(
        "As printed", "The literal model returns everything", "higher weights are stricter", measure, 0.95
    )
    yield claim.judge(share, share, share)
    error = findings["importance_true"] / findings["importance_sample"] - findings["true_share"]
    measure = "the estimate for all statements less their true precision"
    claim = Claim(
        "As printed", "Importance-ordered sampling overestimates precision", "accurate", measure, 0.05
    )
    yield claim.judge(error, error, error)
    excess = min(published.TABLE1_SIZE.values()) / published.LABELLED_STATEMENTS
    reported = f"84,200 to 91,700 of {published.LABELLED_STATEMENTS:,}"
    measure = "the smallest published size over the statements available"
    claim = Claim("As printed", "Table 1 returns more statements than it selects from", reported, measure, 1)
    yield claim.judge(excess, excess, excess, "From the paper's own numbers; no corpus is involved.")


def credibility_verdicts(
    trials: pd.DataFrame, bins: pd.DataFrame, findings: Mapping[str, float]
) -> list[Verdict]:
    search = trials[trials["method"] == PAPER_SEARCH]
    final = search[search["final"]]
    return [
        *_figure2(bins),
        _figure3(search),
        *_table1(final),
        *_figure4(trials),
        *_figure5(final),
        *_as_printed(findings),
    ]
