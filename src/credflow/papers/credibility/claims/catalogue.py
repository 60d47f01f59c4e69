"""Every claim about the credibility paper that is judged."""

from credflow.papers.credibility.claims import (
    calibration,
    coupling,
    estimation,
    guarantee,
    monotone_weights,
    monotonicity,
    ratio_to_baseline,
    recall_vs_labels,
    table1,
    unrepaired_model,
)
from credflow.papers.verdicts import claims_in

CLAIMS = claims_in(
    [
        unrepaired_model,
        calibration,
        coupling,
        estimation,
        guarantee,
        monotone_weights,
        monotonicity,
        ratio_to_baseline,
        recall_vs_labels,
        table1,
    ]
)
