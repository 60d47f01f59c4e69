"""The planner's constants. scripts/tune_planner.py chose them, on random synthetic rankings alone."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Planner:
    """No value here can break the guarantee, and the yield is flat around each."""

    # The pilot takes pilot_scale * budget ** 0.7 labels.
    pilot_scale: float = 0.78
    # Its first batch favours wide bins by this power of their width.
    pilot_width_power: float = 0.11
    # Its second covers this many bins before and after each scenario's last good cut.
    pilot_bins_before: float = 38.0
    pilot_bins_after: float = 19.0

    # A model's chances count as this many labels in each bin.
    chance_labels: float = 0.0

    # The prior over precision curves: expected events while the rank grows by a factor of e.
    plateau_steps_down: float = 0.06
    plateau_steps_up: float = 1.4
    gentle_steps_down: float = 1.8
    steep_steps_down: float = 10.6
    slope_changes: float = 0.88
    drops: float = 0.12
    rises: float = 0.24

    # A test takes about draws_factor * (standard deviation / margin) ** 2 draws, give or take draws_spread times.
    draws_factor: float = 1.9
    draws_spread: float = 2.3
    # Proving the claims on the way costs this many tests' draws for each factor of e in size.
    climbing_cost: float = 0.85
    # Scenarios count by their yield to the power 1 - this, so that a few vast ones do not decide for all.
    yield_damping: float = 0.43
    # With this many labels, a second main route must double the expected yield to be worth half the risk.
    split_cost_labels: float = 180.0
    # The shares of the risk for the routes that rescue an extended audit whose main route fails.
    early_rescue_share: float = 0.006
    late_rescue_share: float = 0.004

    # Claims per bin: claim_density * sqrt(chance that the chain ends near the bin), and no fewer than the least.
    claim_density: float = 1.65
    least_claim_density: float = 0.025
    # The weight, in that chance, of where the chain would end with more labels.
    extended_density: float = 1.6

    # A test has released half of its risk after this multiple of the draws that it is expected to need.
    halfway_factor: float = 1.7
    release_steepness: float = 1.35
    # The share held back for extensions grows with the odds that only an extension can prove the claim.
    reserve_odds: float = 0.073
    least_reserve: float = 0.012
    most_reserve: float = 0.35
    # Half of it is released after this many times the first budget, beyond it.
    reserve_halfway: float = 1.6
    reserve_steepness: float = 2.2

    # Batches are paced to spend this multiple of the expected need, or this share of the budget if more.
    pace_of_need: float = 2.4
    pace_of_budget: float = 0.95


PLANNER = Planner()
# Calibrated chances locate the cut as well as a pilot. docs/ranking.md names the sets behind these two values.
PLANNER_FOR_CALIBRATED = replace(PLANNER, pilot_scale=0.0, chance_labels=0.4)
