"""Our own method, which learns a ranking and then certifies a prefix of it with an audit."""

from collections.abc import Iterator, Sequence

import numpy as np

from credflow.certification.audit import Audit
from credflow.certification.oracle import UNLABELLED
from credflow.certification.report import conclude
from credflow.certification.target import MOST_BATCHES, Target
from credflow.claims.ranking.items import statement_items
from credflow.claims.ranking.learner import Learner
from credflow.papers.credibility.methods import CERTIFIED
from credflow.papers.credibility.task import Selection, Task


def _before_credit(
    selected: np.ndarray, asked: np.ndarray, priority: np.ndarray, audited: np.ndarray
) -> np.ndarray:
    """Return the audit's selection as it would be without credit for labels.

    That is the selected statements without a label, and every labelled one, true or false, that ranks above the
    last of them. Ties are broken by `audited`, the audit's order. Adding credit gives `selected` again.
    """
    members = np.zeros(len(asked), dtype=bool)
    members[selected] = ~asked[selected]
    if members.any():
        last = np.flatnonzero(members[audited])[-1]
        above = priority >= priority[audited[last]]
        above[audited[last:]] = False
        members |= asked & above
    return members


def select(
    task: Task,
    thresholds: Sequence[float],
    focus_tau: float,
    draws: int,
    budget: int,
    budgets: Sequence[int],
    other_draws: int,
    confidence: float,
    seed: int,
) -> Iterator[Selection]:
    """Yield a final selection within `budget` at every threshold, and one within each other budget at `focus_tau`."""
    learner = Learner(task.graph)
    for draw in range(draws):
        draw_seed = int(np.random.SeedSequence([seed, draw, 2]).generate_state(1)[0])
        for labels in budgets if draw < other_draws else [budget]:
            trained = task.oracle(labels)
            ranking = learner.learn(trained, draw_seed, task.candidates, focus_tau, confidence)
            items = statement_items(task.graph, ranking.priority, ranking.scores, rows=task.candidates)
            for tau in thresholds if labels == budget else [focus_tau]:
                # One ranking serves every tau, so each audit carries on from a copy of one oracle.
                audit = Audit(items, trained.fork(), Target(tau, None, confidence), draw_seed)
                selected = conclude(audit.run(MOST_BATCHES - trained.batches)).selected
                asked = audit.oracle.labels != UNLABELLED
                members = _before_credit(selected, asked, ranking.priority, audit.groups[0].ledger.items)
                yield Selection(CERTIFIED, draw, tau, members, asked, labels == budget, labels)
