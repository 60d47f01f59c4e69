"""The planner's constants. scripts/tune_planner.py chose them, on random synthetic rankings alone."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Planner:
    """No value here can break the guarantee, and the yield is flat around each."""

    # The pilot takes pilot_scale * budget ** 0.7 labels.
    pilot_scale: float = 0.78
    # Its first batch favours wide bins by this power of their width.
    pilot_width_power: float = 0.15
    # Its second covers this many bins before and after each scenario's last good cut.
    pilot_bins_before: float = 35.0
    pilot_bins_after: float = 14.0

    # The prior over precision curves: expected events while the rank grows by a factor of e.
    plateau_steps_down: float = 0.06
    plateau_steps_up: float = 0.66
    gentle_steps_down: float = 2.2
    steep_steps_down: float = 9.0
    slope_changes: float = 0.48
    drops: float = 0.07
    rises: float = 0.14
    # Where a model gives chances, they count as this many labels in each bin. On the development sets of
    # docs/ranking.md no weight did better than none, and too modest chances lost output.
    chance_labels: float = 0.0

    # A test takes about draws_factor * (standard deviation / margin) ** 2 draws, give or take draws_spread times.
    draws_factor: float = 2.5
    draws_spread: float = 2.0
    # Proving the claims on the way costs this many tests' draws for each factor of e in size.
    climbing_cost: float = 1.5
    # Scenarios count by their yield to the power 1 - this, so that a few vast ones do not decide for all.
    yield_damping: float = 0.6
    # With this many labels, a second main route must double the expected yield to be worth half the risk.
    split_cost_labels: float = 175.0
    # The shares of the risk for the routes that rescue an extended audit whose main route fails.
    early_rescue_share: float = 0.006
    late_rescue_share: float = 0.004

    # Claims per bin: claim_density * sqrt(chance that the chain ends near the bin), and no fewer than the least.
    claim_density: float = 1.5
    least_claim_density: float = 0.025
    # The weight, in that chance, of where the chain would end with more labels.
    extended_density: float = 0.8

    # A test has released half of its risk after this multiple of the draws that it is expected to need.
    halfway_factor: float = 1.4
    release_steepness: float = 1.6
    # The share held back for extensions grows with the odds that only an extension can prove the claim.
    reserve_odds: float = 0.085
    least_reserve: float = 0.025
    most_reserve: float = 0.62
    # Half of it is released after this many times the first budget, beyond it.
    reserve_halfway: float = 2.0
    reserve_steepness: float = 1.4

    # A draw needed in this share of the simulations is not put off to a later batch.
    surely_needed: float = 0.76
    # Batches are paced to spend this multiple of the expected need, or this share of the budget if more.
    pace_of_need: float = 1.5
    pace_of_budget: float = 0.75


PLANNER = Planner()
