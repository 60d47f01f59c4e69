# The credibility paper's experiment, whose files are cached.

from credflow.papers.credibility.methods import METHODS

PAPER_RUNS = ("runs/runs.parquet", "mira_runs/runs.parquet")  # the paper's figures do not wait for our method
ALL_RUNS = (*PAPER_RUNS, "certified_runs/runs.parquet")


stage(
    "grid",
    "credibility",
    script="gibbs_grid",
    after=["labelled"],
    settings=["consistency", "votes", "strengths", "grid_points", "burn_in", "sweeps", "seed"],
)


rule gibbs_grid:
    """The factor graph's output at every point of the grid of weights, by Gibbs sampling."""
    input:
        labelled=cached("labelled/labelled.pickle"),
    output:
        "results/cache/grid/{key}/grid.npz",
    log:
        "results/cache/grid/{key}/grid.log",
    benchmark:
        "results/cache/grid/{key}/grid.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    threads: 4
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        settings=stage_settings,
    script:
        "../scripts/gibbs_grid.py"


stage(
    "runs",
    "credibility",
    script="run_method",
    after=["labelled", "grid"],
    each="grid_methods",
    settings=[
        "thresholds",
        "focus_tau",
        "budgets",
        "sample_size",
        "sampling",
        "max_estimates",
        "draws",
        "seed",
    ],
    watch=lambda _, method: plugin_hash(METHODS, method),
)


rule run_method:
    """The scored outputs of the paper's search, or of a user's method, in every label draw."""
    input:
        labelled=cached("labelled/labelled.pickle"),
        grid=cached("grid/grid.npz"),
    output:
        "results/cache/runs/{key}/runs.parquet",
    log:
        "results/cache/runs/{key}/runs.log",
    benchmark:
        "results/cache/runs/{key}/runs.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        settings=stage_settings,
    script:
        "../scripts/run_method.py"


stage(
    "mira_runs",
    "credibility",
    script="run_mira",
    after=["labelled"],
    settings=[
        "thresholds",
        "focus_tau",
        "budgets",
        "sample_size",
        "baseline_sampling",
        "max_estimates",
        "draws",
        "seed",
        "mira_labels",
    ],
)


rule run_mira:
    """The scored outputs of the paper's baseline."""
    input:
        labelled=cached("labelled/labelled.pickle"),
    output:
        "results/cache/mira_runs/{key}/runs.parquet",
    log:
        "results/cache/mira_runs/{key}/mira_runs.log",
    benchmark:
        "results/cache/mira_runs/{key}/mira_runs.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        settings=stage_settings,
    script:
        "../scripts/run_mira.py"


stage(
    "certified_runs",
    "credibility",
    script="run_certified",
    after=["labelled"],
    each="our_methods",
    settings=["thresholds", "focus_tau", "draws", "budget", "budgets", "other_draws", "confidence", "seed"],
)


rule run_certified:
    """The scored outputs of our certified method, if the setting methods lists it."""
    input:
        labelled=cached("labelled/labelled.pickle"),
    output:
        "results/cache/certified_runs/{key}/runs.parquet",
    log:
        "results/cache/certified_runs/{key}/certified_runs.log",
    benchmark:
        "results/cache/certified_runs/{key}/certified_runs.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        settings=stage_settings,
    script:
        "../scripts/run_certified.py"
