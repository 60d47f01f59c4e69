# The flaw paper's experiment, whose files are cached.

from credflow.papers.flaws.methods import METHODS as LEARNERS

stage(
    "splits",
    "flaws",
    script="split_articles",
    after=["articles"],
    settings=["training_positives", "untagged_ratio", "test_positives", "outer_folds", "scaling", "seed"],
)


rule split_articles:
    """The articles that train, validate and test each flaw's models."""
    input:
        articles=cached("articles/articles.pickle"),
    output:
        "results/cache/splits/{key}/splits.pickle",
    log:
        "results/cache/splits/{key}/splits.log",
    benchmark:
        "results/cache/splits/{key}/splits.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=stage_settings,
    script:
        "../scripts/split_articles.py"


stage("solver", "flaws", script="compile_solver")


rule compile_solver:
    """Compiles the SVM kernels. The fits wait for this, or each would compile them for itself."""
    output:
        "results/cache/solver/{key}/solver.pickle",
    log:
        "results/cache/solver/{key}/solver.log",
    benchmark:
        "results/cache/solver/{key}/solver.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=stage_settings,
    script:
        "../scripts/compile_solver.py"


stage(
    "tuning",
    "flaws",
    script="tune_rbf",
    after=["splits", "solver"],
    each="rbf_jobs",
    settings=["gammas", "costs", "tuned_sets", "tuned_strategies"],
)


rule tune_rbf:
    """The grid of gamma and C on a few training sets. Every way of choosing gamma reuses it."""
    input:
        splits=cached("splits/splits.pickle"),
        solver=cached("solver/solver.pickle"),
    output:
        "results/cache/tuning/{key}/grids.pickle",
    log:
        "results/cache/tuning/{key}/tuning.log",
    benchmark:
        "results/cache/tuning/{key}/tuning.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1500,
        runtime=240,
    params:
        settings=stage_settings,
    script:
        "../scripts/tune_rbf.py"


stage(
    "rbf_fits", "flaws", script="fit_rbf", after=["splits", "tuning"], each="rbf_jobs", settings=["gamma_by"]
)


rule fit_rbf:
    """The RBF models on every training set, with the gamma that the setting gamma_by chooses."""
    input:
        splits=cached("splits/splits.pickle"),
        grids=cached("tuning/grids.pickle"),
    output:
        "results/cache/rbf_fits/{key}/fits.pickle",
    log:
        "results/cache/rbf_fits/{key}/rbf_fits.log",
    benchmark:
        "results/cache/rbf_fits/{key}/rbf_fits.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1500,
        runtime=240,
    params:
        settings=stage_settings,
    script:
        "../scripts/fit_rbf.py"


stage("linear_fits", "flaws", script="fit_linear", after=["splits", "solver"], settings=["linear_flaws"])


rule fit_linear:
    """Every flaw's linear models on every training set."""
    input:
        splits=cached("splits/splits.pickle"),
        solver=cached("solver/solver.pickle"),
    output:
        "results/cache/linear_fits/{key}/fits.pickle",
    log:
        "results/cache/linear_fits/{key}/linear_fits.log",
    benchmark:
        "results/cache/linear_fits/{key}/linear_fits.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1500,
        runtime=30,
    params:
        settings=stage_settings,
    script:
        "../scripts/fit_linear.py"


stage(
    "smaller_fits",
    "flaws",
    script="fit_learning_curve",
    after=["splits", "solver"],
    settings=["flaws", "kernels", "gammas", "costs", "gamma_by"],
)


rule fit_learning_curve:
    """The experiment again with a half, a quarter and so on of the training positives."""
    input:
        splits=cached("splits/splits.pickle"),
        solver=cached("solver/solver.pickle"),
    output:
        "results/cache/smaller_fits/{key}/points.pickle",
    log:
        "results/cache/smaller_fits/{key}/smaller_fits.log",
    benchmark:
        "results/cache/smaller_fits/{key}/smaller_fits.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1500,
        runtime=60,
    params:
        settings=stage_settings,
    script:
        "../scripts/fit_learning_curve.py"


stage(
    "outcomes",
    "flaws",
    script="compare_learners",
    after=["articles", "solver"],
    each="learners",
    settings=["flaws", "comparison_folds", "comparison_repeats", "seed"],
    watch=lambda _, learner: plugin_hash(LEARNERS, learner),
)


rule compare_learners:
    """One PU learner, cross-validated on every flaw."""
    input:
        articles=cached("articles/articles.pickle"),
        solver=cached("solver/solver.pickle"),
    output:
        "results/cache/outcomes/{key}/outcomes.pickle",
    log:
        "results/cache/outcomes/{key}/outcomes.log",
    benchmark:
        "results/cache/outcomes/{key}/outcomes.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        settings=stage_settings,
    script:
        "../scripts/compare_learners.py"
