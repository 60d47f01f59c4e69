# snakemake --profile profiles/slurm
# Add your site's account and partition: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
latency-wait: 60

# Jobs of a few seconds share an allocation.
groups:
  make_monotonicity: artifacts
  make_recall_vs_labels: artifacts
  make_ratio_to_baseline: artifacts
  make_calibration: artifacts
  make_table1: artifacts
  make_guarantee: artifacts
  make_equal_labels: artifacts
  make_monotone_weights: artifacts
  make_estimation: artifacts
  make_coupling: artifacts
  make_table2_strategies_rbf: artifacts
  make_table3_recall_per_flaw: artifacts
  make_table4_strategies_linear: artifacts
  make_table5_best_gamma: artifacts
  make_training_sets: artifacts
  make_kernel_grid: artifacts
  make_learning_curve: artifacts
  credibility_verdicts: artifacts
  flaws_verdicts: artifacts
group-components:
  artifacts: 7
