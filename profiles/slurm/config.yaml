# snakemake --profile profiles/slurm
# Add your site's account and partition: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
latency-wait: 60

# Jobs of a few seconds share an allocation.
groups:
  figure2_monotonicity: artifacts
  figure3_recall_vs_labels: artifacts
  figure4_ratio_to_baseline: artifacts
  figure5_calibration: artifacts
  table1_learning_process: artifacts
  tabulate_monotone_weights: artifacts
  tabulate_estimation: artifacts
  tabulate_coupling: artifacts
  draw_guarantee: artifacts
  draw_equal_labels: artifacts
  tabulate_planted_corpora: artifacts
  table2_rbf: artifacts
  table3_per_flaw: artifacts
  table4_linear: artifacts
  table5_gamma: artifacts
  draw_training_sets: artifacts
  draw_kernel_grid: artifacts
  draw_learning_curve: artifacts
  draw_beyond_the_paper: artifacts
group-components:
  artifacts: 7
