"""Every claim about the flaw paper that is judged."""

from credflow.papers.flaws.claims import (
    table2_strategies_rbf,
    table3_recall_per_flaw,
    table4_strategies_linear,
    table5_best_gamma,
    training_sets,
)
from credflow.papers.verdicts import claims_in

CLAIMS = claims_in(
    [
        table2_strategies_rbf,
        table3_recall_per_flaw,
        table4_strategies_linear,
        table5_best_gamma,
        training_sets,
    ]
)
