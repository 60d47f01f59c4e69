# The flaw paper's figures, tables and verdicts, from the files of flaws_experiment.smk.
# The short rule after each table or figure makes its name a target.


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
