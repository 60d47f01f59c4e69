"""Build the statements' regression: the log-odds before any label, and the columns whose weights labels fit."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import logit

from credflow.claims.codes import BLANK
from credflow.claims.graph import ClaimGraph
from credflow.claims.ranking.accuracy import one_coin
from credflow.claims.ranking.confusion import confusion_model
from credflow.claims.ranking.corroboration import standardised, supporters_record
from credflow.claims.ranking.given import category_columns, numeric_columns, taught_by_agreement
from credflow.claims.ranking.nearby import are_readings, nearby_support
from credflow.claims.ranking.rivalry import users_answer_once
from credflow.claims.ranking.votes import Votes, stance_votes, vote_matrix
from credflow.learning.logistic import hedged
from credflow.learning.regression import Columns, Regression, one_hot

# These are prior standard deviations of the weights, in log-odds. The labels widen or narrow each of them.
INTERCEPT_SPREAD, SLOPE_SPREAD, SIGNAL_SPREAD = 0.5, 0.3, 0.2
GIVEN_SPREAD, CATEGORY_SPREAD, VALUE_SPREAD, SUBJECT_SPREAD = 0.3, 0.4, 0.6, 0.3
SUPPORT_SPREAD, FAR_SUPPORT_SPREAD = 0.4, 2.0
SOURCE_SPREAD, SOURCE_VALUE_SPREAD = 0.7, 0.3
OPEN_SOURCE_SPREAD = 2.0  # Open-ended values are often copied, so agreement says less about their sources.
LISTING_DOUBT = 2.5  # Priors are this much wider where the ranking rests on popularity and not on a vote.

# Votes on one subject share its difficulty, so n of them count as n ** (1 - VOTES_POWER) independent
# ones. Log-odds beyond SURE are compressed, because errors in the model then outweigh further votes.
VOTES_POWER, SURE = 0.4, 4.0
# Where any number of statements can be true, each standard deviation of a signal adds these log-odds.
POPULARITY_WEIGHT, RECORD_WEIGHT, ELSEWHERE_WEIGHT = 0.8, 0.5, 0.3
UNANIMOUS_DENIAL = 3.0  # Where denials are rare, a statement that everyone denies loses these log-odds.
COMMON_DENIALS = 0.2  # With this many denials per supporting vote, mentions count as votes for and against.
TEACHING_STEPS = 3

Signals = list[np.ndarray]


def _tempered(log_odds: np.ndarray, votes: Votes) -> np.ndarray:
    return SURE * np.arcsinh(log_odds / (SURE * np.maximum(votes.subject_counts, 1) ** VOTES_POWER))


def consensus(votes: Votes) -> tuple[np.ndarray, Signals, Votes]:
    """Return each answer's log-odds, the difference between the two vote models, and the votes less copies.

    Where both models apply, they are averaged, weighted by likelihood.
    """
    simple, counted = one_coin(votes)
    if not votes.answers_recur:
        return _tempered(simple, votes), [], counted
    by_class, simple, weight = confusion_model(counted, simple)
    by_class, simple = _tempered(by_class, votes), _tempered(simple, votes)
    return (by_class + weight * simple) / (1 + weight), [2 * (by_class - simple)], counted


def _among_numbers(graph: ClaimGraph, votes: Votes) -> tuple[np.ndarray | float, Signals]:
    """Return the log-odds that an answer gains from lying near its subject's other numbers, and their signals."""
    number = np.append(graph.numbers, np.nan)[graph.value]
    if not np.isfinite(number[graph.supporters > 0]).any():
        return 0.0, []
    nearby, central, high = nearby_support(votes, number)
    closeness = nearby + central - (nearby + central).mean()
    record = supporters_record(votes.matrix, graph.supporters, closeness)
    return closeness + closeness.std() * record * RECORD_WEIGHT, [
        *map(standardised, (nearby, central, high)),
        record,
    ]


def _among_answers(graph: ClaimGraph, votes: Votes) -> tuple[np.ndarray, Signals, list[Columns]]:
    """Return the prior log-odds, signals and columns for subjects that have one true answer."""
    prior, signals, counted = consensus(votes)
    # Mixing in the share of the votes keeps every answer likely enough for a few labels to raise it.
    prior = hedged(prior, logit((counted.counts + 0.1) / (counted.subject_counts + 0.5)))
    signals.append(standardised(np.log(np.bincount(graph.subject))[graph.subject]))
    per_vote = 1 / np.sqrt(np.maximum(graph.subject_votes, 1))
    columns = [Columns(prior.astype(np.float32)[:, None], SLOPE_SPREAD / 2, competing=True)]
    if votes.answers_recur:
        cells, sources = votes.matrix.tocoo(copy=False), votes.matrix.shape[1]
        said = (cells.data, (cells.row, graph.value[cells.row] * np.int32(sources) + cells.col))
        by_value = sparse.csr_array(said, shape=(len(prior), sources * len(graph.numbers)))
        columns.append(Columns(by_value, SOURCE_VALUE_SPREAD * per_vote, competing=True))
        return prior, signals, [*columns, Columns(votes.matrix, SOURCE_SPREAD * per_vote, competing=True)]
    closeness, of_numbers = _among_numbers(graph, counted)
    prior, signals = prior + closeness, signals + of_numbers
    return prior, signals, [*columns, Columns(votes.matrix, OPEN_SOURCE_SPREAD * per_vote, competing=True)]


def _among_listings(graph: ClaimGraph, votes: Votes) -> tuple[np.ndarray, Signals, list[Columns]]:
    """Return the prior log-odds, signals and columns where any number of a subject's statements can be true."""
    popularity = standardised(np.log1p(graph.supporters))
    records = [supporters_record(votes.matrix, graph.supporters, popularity)]
    for _ in range(2):
        records.append(
            supporters_record(votes.matrix, graph.supporters, standardised(popularity + records[-1]))
        )
    columns = [
        Columns(votes.matrix, SOURCE_SPREAD / np.sqrt(np.maximum(graph.supporters + graph.deniers, 1)))
    ]
    if graph.has_subjects:
        columns.append(Columns(one_hot(graph.subject), SUBJECT_SPREAD))
    # What is often said of other subjects, such as a common side effect, is likelier true of this one.
    value, share = graph.value + 1, np.sqrt(graph.supporters / (graph.subject_votes + 1)) * (graph.value >= 0)
    elsewhere = standardised(np.sqrt(np.bincount(value, share)[value] - share))
    prior = POPULARITY_WEIGHT * popularity + RECORD_WEIGHT * records[0] + ELSEWHERE_WEIGHT * elsewhere
    signals = [records[0], records[-1], elsewhere]
    if np.isfinite(graph.numbers).any() and users_answer_once(graph):  # Measurements seldom coincide exactly.
        closeness, of_numbers = _among_numbers(graph, votes)
        prior, signals = prior / 2 + 3 * closeness, signals + of_numbers
    return prior, signals, columns


def _with_denials(
    graph: ClaimGraph, votes: Votes, prior: np.ndarray, kept: float
) -> tuple[np.ndarray, Signals, Columns]:
    """Add the denials to the prior. Where they are common, each statement is treated as a yes-or-no question."""
    denials = vote_matrix(graph, graph.denier, graph.denied)
    heard = np.maximum(graph.supporters + graph.deniers, 1)
    verdict = consensus(stance_votes(votes.matrix, denials))[0][: len(prior)]
    voting = min(1, len(graph.denied) / max(len(graph.voted), 1) / COMMON_DENIALS)
    prior = voting * (verdict + kept * prior) + (1 - voting) * (
        prior - UNANIMOUS_DENIAL * graph.deniers / heard
    )
    signals = [standardised(verdict), standardised(np.log1p(graph.deniers))]
    return prior, signals, Columns(denials, SOURCE_SPREAD / np.sqrt(heard))


def _support_signals(graph: ClaimGraph) -> Signals:
    return [
        standardised(np.log1p(graph.supporters)),
        standardised(np.log1p(graph.subject_votes)),
        standardised(graph.supporters / (graph.subject_votes + 1)),
        standardised(np.log((graph.posts + 1) / (graph.supporters + 1))),
        standardised(np.log(np.bincount(graph.value + 1).clip(1))[graph.value + 1]),
    ]


def far_ahead(graph: ClaimGraph) -> np.ndarray:
    """Return which statements have far more supporters than most. They are either obvious or a campaign's work."""
    return graph.supporters > 4 * max(np.quantile(graph.supporters, 0.9), 2)


def build_regression(graph: ClaimGraph, one_answer: bool, learned: Sequence[Columns] = ()) -> Regression:
    """Return the regression. `one_answer` says whether a subject's statements are rival answers to a question."""
    readings = are_readings(graph.subject, np.append(graph.numbers, np.nan)[graph.value])
    classes = np.full_like(graph.value, BLANK) if readings else graph.value
    votes = Votes(vote_matrix(graph, graph.voter, graph.voted), graph.subject, classes)
    prior, signals, columns = (_among_answers if one_answer else _among_listings)(graph, votes)
    if len(graph.denied):
        prior, of_denials, deniers = _with_denials(graph, votes, prior, 0.5 if one_answer else 0.2)
        signals += of_denials
        columns.append(deniers)

    numbers, categories = numeric_columns(graph), category_columns(graph)
    # Features are fitted to agreement only on statements that could have been contradicted.
    voting = one_answer or len(graph.denied) > COMMON_DENIALS * len(graph.voted)
    teachers = np.flatnonzero(graph.subject_votes + graph.deniers > voting)
    if len(teachers) and (numbers.shape[1] or (voting and categories)):
        steps = TEACHING_STEPS if voting else 1
        taught = taught_by_agreement(numbers, categories if voting else [], prior, teachers, steps)
        prior = prior + taught
        signals.append(standardised(taught))
    if numbers.shape[1]:
        columns.append(Columns(numbers, GIVEN_SPREAD))
    columns += [Columns(part, CATEGORY_SPREAD) for part in categories]

    doubt = 1 if voting else LISTING_DOUBT
    calibration = np.column_stack([np.full(len(prior), INTERCEPT_SPREAD), SLOPE_SPREAD * prior])
    columns += [
        Columns(calibration.astype(np.float32), doubt),
        Columns(np.array([*signals, *_support_signals(graph)], np.float32).T, doubt * SIGNAL_SPREAD),
        Columns(one_hot(graph.value), doubt * VALUE_SPREAD),
        # A step for each doubling of support lets the labels find a band of false but popular statements.
        Columns(
            one_hot(np.log2(graph.supporters + 1).astype(np.int32)),
            np.where(far_ahead(graph), FAR_SUPPORT_SPREAD, SUPPORT_SPREAD),
        ),
    ]
    return Regression(prior, [*columns, *learned], graph.subject)
