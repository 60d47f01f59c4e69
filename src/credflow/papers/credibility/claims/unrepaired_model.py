"""The model as printed, without our repairs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from credflow.papers.credibility.experiment.diagnosis import Diagnosis
from credflow.papers.verdicts import AS_PRINTED, ERROR, FAILS, HOLDS, Claim, Estimate, exactly

NEARLY_ALL = 0.95


def measure_share_returned(diagnosis: Diagnosis) -> Estimate:
    return exactly(diagnosis.returned_as_printed.mean())


def plant_share_returned(
    diagnosis: Diagnosis, *, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    count = len(diagnosis.returned_as_printed)
    returned = np.arange(count) < (int((NEARLY_ALL - 0.01) * count) if true else (NEARLY_ALL + 0.01) * count)
    while True:
        yield {"diagnosis": replace(diagnosis, returned_as_printed=returned)}


CLAIMS = [
    Claim(
        AS_PRINTED,
        "At its highest weights the printed model is selective",
        "higher weights are stricter",
        "the share of statements returned with every weight at 1",
        measure_share_returned,
        at_most=NEARLY_ALL,
        id="printed_model_selective",
        kind=ERROR,
        control=plant_share_returned,
        artifact="monotone_weights",
        says="Increasing a weight applies a stricter constraint, which increases precision and reduces the output.",
        why={
            HOLDS: "Here the coupling, or the noise of sampling, keeps some statements out.",
            FAILS: "Weights and features are all non-negative, so no weight counts against a statement. In our "
            "repair a weight penalises the lack of a feature.",
        },
    )
]
