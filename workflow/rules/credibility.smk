# The credibility paper's figures, tables and verdicts, from the files of credibility_experiment.smk.
# The short rule after each figure or table makes its name a target, on every corpus of the run.


rule figure2_monotonicity:
    """Figure 2: the share of true statements in each bin of a feature."""
    input:
        labelled=cached("labelled/labelled.pickle"),
        about=cached("labelled/about.json"),
    output:
        **figure("results/{run}/credibility/{corpus}/monotonicity", "Figure 2"),
    log:
        "results/{run}/logs/credibility/{corpus}/monotonicity.log",
    benchmark:
        "results/{run}/logs/credibility/{corpus}/monotonicity.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        code=code("figure2_monotonicity"),
    script:
        "../scripts/figure2_monotonicity.py"


rule monotonicity:
    input:
        of_this_run(rules.figure2_monotonicity.output),


rule figure3_recall_vs_labels:
    """Figure 3: the largest output found, against the share of the labels used."""
    input:
        runs=cached(*PAPER_RUNS),
        about=cached("labelled/about.json"),
    output:
        **figure("results/{run}/credibility/{corpus}/recall_vs_labels", "Figure 3"),
    log:
        "results/{run}/logs/credibility/{corpus}/recall_vs_labels.log",
    benchmark:
        "results/{run}/logs/credibility/{corpus}/recall_vs_labels.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("focus_tau", "draws"),
        code=code("figure3_recall_vs_labels"),
    script:
        "../scripts/figure3_recall_vs_labels.py"


rule recall_vs_labels:
    input:
        of_this_run(rules.figure3_recall_vs_labels.output),


rule figure4_ratio_to_baseline:
    """Figure 4: the search's output over the baseline's, at each threshold."""
    input:
        runs=cached(*PAPER_RUNS),
        about=cached("labelled/about.json"),
    output:
        **figure("results/{run}/credibility/{corpus}/ratio_to_baseline", "Figure 4"),
    log:
        "results/{run}/logs/credibility/{corpus}/ratio_to_baseline.log",
    benchmark:
        "results/{run}/logs/credibility/{corpus}/ratio_to_baseline.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("draws"),
        code=code("figure4_ratio_to_baseline"),
    script:
        "../scripts/figure4_ratio_to_baseline.py"


rule ratio_to_baseline:
    input:
        of_this_run(rules.figure4_ratio_to_baseline.output),


rule figure5_calibration:
    """Figure 5: true precision against the threshold asked for."""
    input:
        runs=cached(*PAPER_RUNS),
        about=cached("labelled/about.json"),
    output:
        **figure("results/{run}/credibility/{corpus}/calibration", "Figure 5"),
    log:
        "results/{run}/logs/credibility/{corpus}/calibration.log",
    benchmark:
        "results/{run}/logs/credibility/{corpus}/calibration.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("draws"),
        code=code("figure5_calibration"),
    script:
        "../scripts/figure5_calibration.py"


rule calibration:
    input:
        of_this_run(rules.figure5_calibration.output),


rule table1_learning_process:
    """Table 1: the output size, precision and labels of each method at each threshold."""
    input:
        runs=cached(*ALL_RUNS),
        about=cached("labelled/about.json"),
    output:
        **table("results/{run}/credibility/{corpus}/table1", "Table 1"),
    log:
        "results/{run}/logs/credibility/{corpus}/table1.log",
    benchmark:
        "results/{run}/logs/credibility/{corpus}/table1.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("taus"),
        code=code("table1_learning_process"),
    script:
        "../scripts/table1_learning_process.py"


rule table1:
    input:
        of_this_run(rules.table1_learning_process.output),


rule tabulate_monotone_weights:
    """Definition 1: whether true precision rises with the weights."""
    input:
        labelled=cached("labelled/labelled.pickle"),
        grid=cached("grid/grid.npz"),
        about=cached("labelled/about.json"),
    output:
        **table("results/{run}/credibility/{corpus}/monotone_weights", "Definition 1"),
    log:
        "results/{run}/logs/credibility/{corpus}/monotone_weights.log",
    benchmark:
        "results/{run}/logs/credibility/{corpus}/monotone_weights.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        code=code("tabulate_monotone_weights"),
    script:
        "../scripts/tabulate_monotone_weights.py"


rule monotone_weights:
    input:
        of_this_run(rules.tabulate_monotone_weights.output),


rule tabulate_estimation:
    """Section 4.3: the error of a precision estimate, for each way of sampling."""
    input:
        labelled=cached("labelled/labelled.pickle"),
        grid=cached("grid/grid.npz"),
        about=cached("labelled/about.json"),
    output:
        **table("results/{run}/credibility/{corpus}/estimation", "Section 4.3"),
    log:
        "results/{run}/logs/credibility/{corpus}/estimation.log",
    benchmark:
        "results/{run}/logs/credibility/{corpus}/estimation.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("sample_size", "draws", "seed"),
        code=code("tabulate_estimation"),
    script:
        "../scripts/tabulate_estimation.py"


rule estimation:
    input:
        of_this_run(rules.tabulate_estimation.output),


rule tabulate_coupling:
    """What the coupling of users, posts and statements adds."""
    input:
        labelled=cached("labelled/labelled.pickle"),
        grid=cached("grid/grid.npz"),
        about=cached("labelled/about.json"),
    output:
        **table("results/{run}/credibility/{corpus}/coupling", "The coupling"),
    log:
        "results/{run}/logs/credibility/{corpus}/coupling.log",
    benchmark:
        "results/{run}/logs/credibility/{corpus}/coupling.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("thresholds"),
        code=code("tabulate_coupling"),
    script:
        "../scripts/tabulate_coupling.py"


rule coupling:
    input:
        of_this_run(rules.tabulate_coupling.output),


rule draw_guarantee:
    """Our certified method beside the others, at each threshold."""
    input:
        runs=cached(*ALL_RUNS),
        about=cached("labelled/about.json"),
    output:
        **figure("results/{run}/credibility/{corpus}/guarantee", "Ours, by threshold"),
    log:
        "results/{run}/logs/credibility/{corpus}/guarantee.log",
    benchmark:
        "results/{run}/logs/credibility/{corpus}/guarantee.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("confidence", "draws"),
        code=code("draw_guarantee"),
    script:
        "../scripts/draw_guarantee.py"


rule guarantee:
    input:
        of_this_run(rules.draw_guarantee.output),


rule draw_equal_labels:
    """Our certified method beside the others, at equal numbers of labels."""
    input:
        runs=cached(*ALL_RUNS),
        about=cached("labelled/about.json"),
    output:
        **figure("results/{run}/credibility/{corpus}/equal_labels", "Ours, at equal labels"),
    log:
        "results/{run}/logs/credibility/{corpus}/equal_labels.log",
    benchmark:
        "results/{run}/logs/credibility/{corpus}/equal_labels.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=settings("focus_tau", "confidence", "draws"),
        code=code("draw_equal_labels"),
    script:
        "../scripts/draw_equal_labels.py"


rule equal_labels:
    input:
        of_this_run(rules.draw_equal_labels.output),


# The paper's own figures and table, with the corpora side by side. Each is drawn from the CSV files above.


rule figure2_by_corpus:
    """Figure 2 of the article: precision by affect and post length."""
    input:
        tables=per_corpus("monotonicity.csv"),
        about=about_each_corpus,
    output:
        **figure(f"{RESULTS}/credibility/figure2", "Figure 2"),
    log:
        f"{RESULTS}/logs/credibility/figure2.log",
    benchmark:
        f"{RESULTS}/logs/credibility/figure2.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        code=code("figure2_by_corpus"),
    script:
        "../scripts/figure2_by_corpus.py"


rule figure3_by_corpus:
    """Figure 3 of the article: the search's recall against the labels used."""
    input:
        tables=per_corpus("recall_vs_labels.csv"),
        about=about_each_corpus,
    output:
        **figure(f"{RESULTS}/credibility/figure3", "Figure 3"),
    log:
        f"{RESULTS}/logs/credibility/figure3.log",
    benchmark:
        f"{RESULTS}/logs/credibility/figure3.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        code=code("figure3_by_corpus"),
    script:
        "../scripts/figure3_by_corpus.py"


rule figure4_by_corpus:
    """Figure 4 of the article: the search's output over that of the baseline with the same features."""
    input:
        tables=per_corpus("ratio_to_baseline.csv"),
        about=about_each_corpus,
    output:
        **figure(f"{RESULTS}/credibility/figure4", "Figure 4"),
    log:
        f"{RESULTS}/logs/credibility/figure4.log",
    benchmark:
        f"{RESULTS}/logs/credibility/figure4.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings={"votes": EXPERIMENTS.settings.votes},
        code=code("figure4_by_corpus"),
    script:
        "../scripts/figure4_by_corpus.py"


rule figure5_by_corpus:
    """Figure 5 of the article: the search's true precision against the threshold."""
    input:
        tables=per_corpus("calibration.csv"),
        about=about_each_corpus,
    output:
        **figure(f"{RESULTS}/credibility/figure5", "Figure 5"),
    log:
        f"{RESULTS}/logs/credibility/figure5.log",
    benchmark:
        f"{RESULTS}/logs/credibility/figure5.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        code=code("figure5_by_corpus"),
    script:
        "../scripts/figure5_by_corpus.py"


rule table1_by_corpus:
    """Table 1 of the article: the search's output size, precision and labels."""
    input:
        tables=per_corpus("table1.csv"),
        about=about_each_corpus,
    output:
        **table(f"{RESULTS}/credibility/table1_by_corpus", "Table 1"),
    log:
        f"{RESULTS}/logs/credibility/table1_by_corpus.log",
    benchmark:
        f"{RESULTS}/logs/credibility/table1_by_corpus.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        code=code("table1_by_corpus"),
    script:
        "../scripts/table1_by_corpus.py"


rule tabulate_planted_corpora:
    """The whole experiment and its verdicts, on corpora where the headline claims are planted as true or false."""
    output:
        **table(f"{RESULTS}/credibility/planted_corpora", "Controls"),
    log:
        f"{RESULTS}/logs/credibility/planted_corpora.log",
    benchmark:
        f"{RESULTS}/logs/credibility/planted_corpora.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings={"seed": EXPERIMENTS.settings.seed},
        code=code("tabulate_planted_corpora"),
    script:
        "../scripts/tabulate_planted_corpora.py"


stage(
    "credibility_verdicts",
    "credibility",
    script="judge_credibility",
    after=["runs", "mira_runs", "certified_runs", "grid", "labelled"],
    settings=["votes", "sample_size", "control_draws", "seed"],
)


rule judge_credibility:
    """The verdict on each of the paper's claims on one corpus, with its controls."""
    input:
        runs=cached(*ALL_RUNS),
        labelled=cached("labelled/labelled.pickle"),
        grid=cached("grid/grid.npz"),
        about=cached("labelled/about.json"),
    output:
        "results/cache/credibility_verdicts/{key}/verdicts.csv",
        controls="results/cache/credibility_verdicts/{key}/verdicts.controls.csv",
    log:
        "results/cache/credibility_verdicts/{key}/credibility_verdicts.log",
    benchmark:
        "results/cache/credibility_verdicts/{key}/credibility_verdicts.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        settings=stage_settings,
    script:
        "../scripts/judge_credibility.py"


rule credibility:
    """Every figure and table of the credibility paper."""
    input:
        rules.monotonicity.input,
        rules.recall_vs_labels.input,
        rules.ratio_to_baseline.input,
        rules.calibration.input,
        rules.table1.input,
        rules.monotone_weights.input,
        rules.estimation.input,
        rules.coupling.input,
        rules.guarantee.input,
        rules.equal_labels.input,
        rules.figure2_by_corpus.output,
        rules.figure3_by_corpus.output,
        rules.figure4_by_corpus.output,
        rules.figure5_by_corpus.output,
        rules.table1_by_corpus.output,
        rules.tabulate_planted_corpora.output,
