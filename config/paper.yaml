# The simulated corpora at the papers' sizes.
run: paper
scale: 1
budget: 2000
other_budgets: [250, 500, 1000, 4000]
flaws_per_job: 1
