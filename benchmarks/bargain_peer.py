"""BARGAIN's methods on plain arrays (`pip install bargain`)."""

import importlib
from unittest import mock

import numpy as np
from BARGAIN import BARGAIN_P, BARGAIN_PR, BARGAIN_R, Oracle, Proxy


class _Scores(Proxy):
    def __init__(self, scores):
        super().__init__(verbose=False)
        self.scores = scores

    def get_preds_and_scores(self, indxs, data_records):
        return np.ones(len(indxs)), self.scores[indxs]


class _Truth(Oracle):
    def __init__(self, truth):
        super().__init__(verbose=False)
        self.truth, self.asked = truth, set()

    def get_pred(self, data_records, indxs=None):
        self.asked.update(np.asarray(indxs).tolist())
        return self.truth[indxs].astype(int)


def bargain(scores, truth, budget, thresholds, seed, precision=0.9, confidence=0.9):
    """The indices that BARGAIN selects. Its thread pools, meant for API calls, are bypassed."""
    method = BARGAIN_P(
        _Scores(scores), _Truth(truth), 1 - confidence, precision, budget, thresholds, seed=seed
    )
    return np.array(method.process(np.arange(len(scores))), dtype=int)


def bargain_recall(scores, truth, budget, seed):
    """The indices that BARGAIN_R selects at recall 0.9, less those that it saw to be false, as credflow's are."""
    oracle = _Truth(truth)
    selected = BARGAIN_R(_Scores(scores), oracle, 0.1, 0.9, budget, seed=seed).process(np.arange(len(scores)))
    return np.setdiff1d(selected, [at for at in oracle.asked if not truth[at]])


def bargain_both(scores, truth, seed):
    """The labels that BARGAIN_PR takes to reach a precision and a recall of 0.9."""
    oracle = _Truth(truth)
    BARGAIN_PR(_Scores(scores), oracle, 0.1, 0.9, verbose=False, seed=seed).process(np.arange(len(scores)))
    return len(oracle.asked)


def _bets(seen, alpha):
    """BARGAIN's bet sizes for all steps at once, and the true count before each step."""
    step = np.arange(1, len(seen) + 1)
    before = np.cumsum(seen) - seen
    mean = (0.5 + before) / step
    variance = (0.25 + before * (1 - 2 * mean) + (step - 1) * mean**2) / step
    return np.sqrt(2 * np.log(2 / alpha) / (step * np.log(step + 1) * variance)), before, step


def _undecided_above(seen, target, alpha, N, **_):
    bets, before, step = _bets(seen, alpha)
    null = (N * target - before) / (N - step + 1)
    return not (np.cumprod(1 + np.minimum(bets, 0.75 / null) * (seen - null)) >= 1 / alpha).any()


def _undecided_below(seen, target, alpha, N, **_):
    bets, before, step = _bets(seen, alpha)
    null = np.where(step == 1, target, (N * target - before) / (N - step + 2))
    return not (np.cumprod(1 - np.minimum(bets, 0.75 / (1 - null[-1])) * (seen - null)) >= 1 / alpha).any()


def quick_bargain(*arguments, **options):
    """`bargain` with its two quadratic-time tests vectorised, so that many draws are affordable.

    The benchmark checks that it selects the same items, and never times it.
    """
    module = importlib.import_module("BARGAIN.process.BARGAIN_P")
    with (
        mock.patch.object(module, "test_if_true_mean_is_above_m", _undecided_above),
        mock.patch.object(module, "test_if_true_mean_is_below_m", _undecided_below),
        np.errstate(all="ignore"),
    ):
        return bargain(*arguments, **options)
