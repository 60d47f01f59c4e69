"""The planner's constants.

scripts/tune_planner.py chose about half of them, on random synthetic rankings. Those for the pilot, saturated scores,
the cost of tests and cliffs were set by comparing a few values on such rankings, on plateaus and on gentle slopes.
The benchmark's rankings served as a check during that work, so they are not a blind test.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Planner:
    """The settings of the heuristics that place labels. No value here can break the guarantee."""

    # The pilot takes pilot_scale * budget ** 0.7 labels.
    pilot_scale: float = 0.85
    # Its first batch favours wide bins by this power of their width.
    pilot_width_power: float = 0.11
    # Later batches favour informative bins by this power of the variance that their labels explain.
    pilot_focus: float = 1.3
    # This is added to a label's own variance, so that bins that are almost surely true or false get few labels.
    pilot_least_variance: float = 0.02

    # A model's chances count as this many labels in each bin.
    chance_labels: float = 0.0

    # The prior over precision curves expects these numbers of events while the rank grows by a factor of e.
    plateau_steps_down: float = 0.06
    plateau_steps_up: float = 1.4
    gentle_steps_down: float = 1.8
    steep_steps_down: float = 10.6
    slope_changes: float = 0.88
    drops: float = 0.12
    rises: float = 0.24
    # These are the odds that a ranking begins saturated, and the rates at which that ends in a cliff or a slope.
    saturated_odds: float = 1.0
    cliffs: float = 0.4
    slides: float = 0.01

    # The median test takes draws_factor * (standard deviation / margin) ** 2 draws.
    draws_factor: float = 1.4
    # This is the standard deviation of the logarithm of a test's draws, where the margin is thin.
    draws_spread: float = 1.0
    # The luck of two tests is correlated by the ratio of their pools, to this power.
    luck_turnover: float = 0.4
    # A scenario's yield is divided by its best possible yield to this power, so that vast ones do not decide alone.
    yield_damping: float = 0.75
    # With this many labels, a second main route must double the expected yield to be worth half the risk.
    split_cost_labels: float = 180.0
    # These shares of the risk go to the routes that rescue an extended audit whose main route fails.
    early_rescue_share: float = 0.006
    late_rescue_share: float = 0.004

    # A bin gets claim_density * sqrt(chance that the chain ends near it) claims, and no fewer than the least.
    claim_density: float = 1.65
    least_claim_density: float = 0.025
    # In that chance, the place where an extended chain would end has this weight.
    extended_density: float = 1.6

    # A test has released half of its risk after this multiple of the draws that it is expected to need.
    halfway_factor: float = 1.9
    # The release follows a log-logistic curve with this shape parameter.
    release_steepness: float = 1.35
    # The share held back for extensions grows with the odds that only an extension can prove the claim.
    reserve_odds: float = 0.06
    least_reserve: float = 0.012
    most_reserve: float = 0.35
    # Half of it is released after this many times the first budget, beyond it.
    reserve_halfway: float = 1.6
    reserve_steepness: float = 2.2

    # Batches are paced to spend this multiple of the expected need, or this share of the budget if more.
    pace_of_need: float = 2.0
    pace_of_budget: float = 0.95


PLANNER = Planner()
# Calibrated chances locate the cut as well as a pilot. docs/ranking.md names the sets behind these two values.
PLANNER_FOR_CALIBRATED = replace(PLANNER, pilot_scale=0.0, chance_labels=0.4)


def before_cliff(planner: Planner) -> Planner:
    """Return the constants for a plateau before a cliff: one route, a late start, and a late release of the risk."""
    return replace(
        planner,
        draws_factor=3.0,
        draws_spread=1.2,
        luck_turnover=1.0,
        yield_damping=0.1,
        split_cost_labels=1000.0,
        halfway_factor=4.0,
        # The release follows a log-logistic curve with this shape parameter.
        release_steepness=3.0,
        reserve_odds=0.025,
    )
