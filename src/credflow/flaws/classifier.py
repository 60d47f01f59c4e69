"""A scikit-learn estimator for any table of positive and unlabelled rows."""

import warnings
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from credflow.errors import InputError
from credflow.flaws.protocol import LOG2_GAMMAS, RBF_COST
from credflow.flaws.pu.ensemble import Ensemble, fit_ensemble
from credflow.flaws.pu.two_stage import TwoStage, fit_two_stage, fit_two_stage_2014

METHODS = ("ensemble", "two_stage", "two_stage_2014")
PAPER_GAMMAS = [2.0**power for power in LOG2_GAMMAS]


def _candidates(value: Any, default: Sequence[float], name: str) -> list[float]:
    values = default if value is None else np.atleast_1d(value).tolist()
    if not values or not all(isinstance(one, Real) and 0 < float(one) < np.inf for one in values):
        raise InputError(f"{name} must be a positive number or a list of them, not {value!r}")
    return list(values)


class PUClassifier(ClassifierMixin, BaseEstimator):
    """Learn from positive (y = 1) and unlabelled (y = 0) rows.

    Parameters
    ----------
    method
        "ensemble": bagged randomised trees averaged with a logistic regression; the most accurate.
        "two_stage": Ferretti et al. (2012). Naive Bayes picks reliable negatives for an RBF SVM.
        "two_stage_2014": their later variant, with a balanced first stage and a linear SVM.
    n_estimators
        The number of trees in the ensemble.
    strategy
        Which reliable negatives the SVM gets: 1 all; or as many as there are positives, 2 at random, 3 the
        most confident, 4 the least confident. By default 2, and 4 in the 2014 variant.
    gamma, C
        A number, or for "two_stage" a list to choose from by AUC on held-out training rows. By default gamma
        is chosen from 2^-15, 2^-13 ... 2^3, and C is 2^15, or 2^5 in the 2014 variant.
    counts
        The columns (positions or a mask) of which the two-stage methods take log1p. By default, those that
        hold only whole numbers from 0 up.
    pos_label
        The label of the positive rows. By default it is 1 (or True) where the other label is 0 or -1, and
        otherwise the rarer label, with a warning. As in every scikit-learn classifier, `classes_` is sorted
        and a high `decision_function` means `classes_[1]`, whichever label is the positive one.
    random_state
        As in scikit-learn.

    Examples
    --------
    >>> scores = PUClassifier(random_state=0).fit(X, y).decision_function(X_new)  # doctest: +SKIP
    """

    def __init__(
        self,
        method: str = "ensemble",
        *,
        n_estimators: int = 300,
        strategy: int | None = None,
        gamma: float | Sequence[float] | None = None,
        C: float | Sequence[float] | None = None,
        counts: ArrayLike | None = None,
        pos_label: Any = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.method = method
        self.n_estimators = n_estimators
        self.strategy = strategy
        self.gamma = gamma
        self.C = C
        self.counts = counts
        self.pos_label = pos_label
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        classes, sizes = np.unique(labels, return_counts=True)
        if len(classes) > 2:
            raise InputError(f"Only binary classification is supported. y has {len(classes)} classes.")
        if len(classes) < 2:
            raise InputError("y has one class only, and needs both positive (1) and unlabelled (0) rows")
        self.pos_label_ = self._positive_label(classes.tolist(), sizes)
        is_positive = labels == self.pos_label_
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        self.model_ = self._fit_model(rows[is_positive], rows[~is_positive], rng)
        self.classes_ = classes
        return self

    def _positive_label(self, classes: list[Any], sizes: np.ndarray) -> Any:
        if self.pos_label is not None:
            if self.pos_label not in classes:
                raise InputError(
                    f"pos_label must be one of the labels {classes[0]!r} and {classes[1]!r}, not "
                    f"{self.pos_label!r} (cross_val_predict renumbers labels, so give it y == label instead)"
                )
            return self.pos_label
        if classes in ([0, 1], [-1, 1]):
            return classes[1]
        # scikit-learn requires a classifier to accept any two labels.
        rarer = classes[0] if sizes[0] < sizes[1] else classes[1]
        warnings.warn(f"{rarer!r} is taken as the positive label; name it with pos_label", stacklevel=3)
        return rarer

    def _fit_model(self, P: np.ndarray, U: np.ndarray, rng: np.random.Generator) -> Ensemble | TwoStage:
        if self.method not in METHODS:
            raise InputError(f"method must be one of {', '.join(METHODS)}, not {self.method!r}")
        if self.method == "ensemble":
            if not isinstance(self.n_estimators, Integral) or self.n_estimators < 1:
                raise InputError(f"n_estimators must be a whole number from 1 up, not {self.n_estimators!r}")
            return fit_ensemble(P, U, self.n_estimators, rng)
        is_count = self._count_mask(np.concatenate([P, U]))
        if self.method == "two_stage":
            gammas, costs = (
                _candidates(self.gamma, PAPER_GAMMAS, "gamma"),
                _candidates(self.C, [RBF_COST], "C"),
            )
            return fit_two_stage(
                P, U, is_count, 2 if self.strategy is None else self.strategy, gammas, costs, rng
            )
        cost, *others = _candidates(self.C, [2.0**5], "C")
        if others:
            raise InputError("C must be one number for the 2014 variant")
        return fit_two_stage_2014(P, U, is_count, 4 if self.strategy is None else self.strategy, cost, rng)

    def _count_mask(self, rows: np.ndarray) -> np.ndarray:
        if self.counts is None:
            return ((rows >= 0) & (rows % 1 == 0)).all(axis=0)
        mask, columns = np.zeros(rows.shape[1], bool), np.asarray(self.counts)
        try:
            mask[columns if columns.size else []] = True
        except IndexError:
            raise InputError(f"counts must be positions or a mask of the {len(mask)} columns") from None
        return mask

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return a score for each row, which is above 0 where the row is more like `classes_[1]`."""
        check_is_fitted(self, "model_")
        scores = self.model_.decision_function(validate_data(self, X, dtype=np.float64, reset=False))
        return scores if self.pos_label_ == self.classes_[1] else -scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(int)]

    @available_if(lambda self: self.method == "ensemble")
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the probability of each of `classes_`, assuming that the two are equally common.

        Positives and unlabelled rows alone do not determine how common positives really are.
        """
        scores = self.decision_function(X)
        return np.column_stack([expit(-scores), expit(scores)])
