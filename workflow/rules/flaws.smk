# The flaw paper: first its experiment, whose files are cached, then its tables and figures.
# The short rule after each table or figure makes its name a target.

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


rule table2_rbf:
    """Table 2: the four strategies for choosing negatives, with the RBF kernel."""
    input:
        splits=cached("splits/splits.pickle"),
        rbf=cached("rbf_fits/fits.pickle"),
        about=cached("articles/about.json"),
    output:
        **table("results/{run}/flaws/table2_strategies_rbf", "Table 2"),
    log:
        "results/{run}/logs/flaws/table2_strategies_rbf.log",
    benchmark:
        "results/{run}/logs/flaws/table2_strategies_rbf.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("flaws"),
        code=code("table2_rbf"),
    script:
        "../scripts/table2_rbf.py"


rule table2_strategies_rbf:
    input:
        of_this_run(rules.table2_rbf.output),


rule table3_per_flaw:
    """Table 3: the recall of each strategy on each flaw."""
    input:
        splits=cached("splits/splits.pickle"),
        rbf=cached("rbf_fits/fits.pickle"),
        about=cached("articles/about.json"),
    output:
        **table("results/{run}/flaws/table3_recall_per_flaw", "Table 3"),
    log:
        "results/{run}/logs/flaws/table3_recall_per_flaw.log",
    benchmark:
        "results/{run}/logs/flaws/table3_recall_per_flaw.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("flaws"),
        code=code("table3_per_flaw"),
    script:
        "../scripts/table3_per_flaw.py"


rule table3_recall_per_flaw:
    input:
        of_this_run(rules.table3_per_flaw.output),


rule table4_linear:
    """Table 4: strategies 2 to 4, with the linear kernel."""
    input:
        splits=cached("splits/splits.pickle"),
        linear=cached("linear_fits/fits.pickle"),
        about=cached("articles/about.json"),
    output:
        **table("results/{run}/flaws/table4_strategies_linear", "Table 4"),
    log:
        "results/{run}/logs/flaws/table4_strategies_linear.log",
    benchmark:
        "results/{run}/logs/flaws/table4_strategies_linear.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("flaws"),
        code=code("table4_linear"),
    script:
        "../scripts/table4_linear.py"


rule table4_strategies_linear:
    input:
        of_this_run(rules.table4_linear.output),


rule table5_gamma:
    """Table 5: the best gamma and C for each flaw."""
    input:
        splits=cached("splits/splits.pickle"),
        rbf=cached("rbf_fits/fits.pickle"),
        about=cached("articles/about.json"),
    output:
        **table("results/{run}/flaws/table5_best_gamma", "Table 5"),
    log:
        "results/{run}/logs/flaws/table5_best_gamma.log",
    benchmark:
        "results/{run}/logs/flaws/table5_best_gamma.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("flaws"),
        code=code("table5_gamma"),
    script:
        "../scripts/table5_gamma.py"


rule table5_best_gamma:
    input:
        of_this_run(rules.table5_gamma.output),


rule draw_training_sets:
    """Recall on each of the 40 training sets."""
    input:
        splits=cached("splits/splits.pickle"),
        rbf=cached("rbf_fits/fits.pickle"),
        linear=cached("linear_fits/fits.pickle"),
        about=cached("articles/about.json"),
    output:
        **figure("results/{run}/flaws/training_sets", "Training sets"),
    log:
        "results/{run}/logs/flaws/training_sets.log",
    benchmark:
        "results/{run}/logs/flaws/training_sets.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("flaws"),
        code=code("draw_training_sets"),
    script:
        "../scripts/draw_training_sets.py"


rule training_sets:
    input:
        of_this_run(rules.draw_training_sets.output),


rule draw_kernel_grid:
    """Recall over the grid of gamma and C."""
    input:
        splits=cached("splits/splits.pickle"),
        rbf=cached("rbf_fits/fits.pickle"),
        about=cached("articles/about.json"),
    output:
        **figure("results/{run}/flaws/kernel_grid", "Gamma and C"),
    log:
        "results/{run}/logs/flaws/kernel_grid.log",
    benchmark:
        "results/{run}/logs/flaws/kernel_grid.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("flaws"),
        code=code("draw_kernel_grid"),
    script:
        "../scripts/draw_kernel_grid.py"


rule kernel_grid:
    input:
        of_this_run(rules.draw_kernel_grid.output),


rule draw_learning_curve:
    """Recall against the number of training positives."""
    input:
        splits=cached("splits/splits.pickle"),
        rbf=cached("rbf_fits/fits.pickle"),
        linear=cached("linear_fits/fits.pickle"),
        smaller=cached("smaller_fits/points.pickle"),
        about=cached("articles/about.json"),
    output:
        **figure("results/{run}/flaws/learning_curve", "Learning curve"),
    log:
        "results/{run}/logs/flaws/learning_curve.log",
    benchmark:
        "results/{run}/logs/flaws/learning_curve.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("flaws"),
        code=code("draw_learning_curve"),
    script:
        "../scripts/draw_learning_curve.py"


rule learning_curve:
    input:
        of_this_run(rules.draw_learning_curve.output),


rule draw_beyond_the_paper:
    """The paper's learner beside others, by held-out AUC."""
    input:
        outcomes=cached("outcomes/outcomes.pickle"),
        about=cached("articles/about.json"),
    output:
        **figure("results/{run}/flaws/beyond_the_paper", "Beyond the paper"),
    log:
        "results/{run}/logs/flaws/beyond_the_paper.log",
    benchmark:
        "results/{run}/logs/flaws/beyond_the_paper.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("comparison_folds", "comparison_repeats"),
        code=code("draw_beyond_the_paper"),
    script:
        "../scripts/draw_beyond_the_paper.py"


rule beyond_the_paper:
    input:
        of_this_run(rules.draw_beyond_the_paper.output),


stage(
    "flaws_verdicts",
    "flaws",
    script="judge_flaws",
    after=["splits", "rbf_fits", "linear_fits", "articles"],
    settings=["flaws", "control_draws", "seed"],
)


rule judge_flaws:
    """The verdict on each of the paper's claims, with its controls."""
    input:
        splits=cached("splits/splits.pickle"),
        rbf=cached("rbf_fits/fits.pickle"),
        linear=cached("linear_fits/fits.pickle"),
        about=cached("articles/about.json"),
    output:
        "results/cache/flaws_verdicts/{key}/verdicts.csv",
        controls="results/cache/flaws_verdicts/{key}/verdicts.controls.csv",
    log:
        "results/cache/flaws_verdicts/{key}/flaws_verdicts.log",
    benchmark:
        "results/cache/flaws_verdicts/{key}/flaws_verdicts.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        settings=stage_settings,
    script:
        "../scripts/judge_flaws.py"


rule flaws:
    """Every table and figure of the flaw paper."""
    input:
        rules.table2_strategies_rbf.input,
        rules.table3_recall_per_flaw.input,
        rules.table4_strategies_linear.input,
        rules.table5_best_gamma.input,
        rules.training_sets.input,
        rules.kernel_grid.input,
        rules.learning_curve.input,
        rules.beyond_the_paper.input,
