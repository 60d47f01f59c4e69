# The smallest run that still makes every artifact.
run: tiny
scale: 0.01
draws: 2
control_draws: 10
curve_taus: [0.82]
strengths: [0, 2]
grid_points: 81
sample_size: 100
budget: 200
other_budgets: [100]
flaws: [advert, notability]
tuning_sets: [U1.1]
tuning_strategies: [2]
outer_folds: 3
comparison_folds: 2
comparison_repeats: 1
sensitivity: {mira_labels: [20]}
