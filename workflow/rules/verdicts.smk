# The verdicts of both papers: in the run itself, under each open choice, and over a user's sweep.
# All come from the same cached rules, judge_credibility and judge_flaws.


rule credibility_verdicts:
    """The credibility paper's verdicts and controls, beside its figures."""
    input:
        verdicts=cached("credibility_verdicts/verdicts.csv"),
        controls=cached("credibility_verdicts/verdicts.controls.csv"),
    output:
        "results/{run}/credibility/{corpus}/verdicts.csv",
        "results/{run}/credibility/{corpus}/verdicts.controls.csv",
    log:
        "results/{run}/logs/credibility/{corpus}/verdicts.log",
    benchmark:
        "results/{run}/logs/credibility/{corpus}/verdicts.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    script:
        "../scripts/copy_verdicts.py"


rule flaws_verdicts:
    """The flaw paper's verdicts and controls, beside its figures."""
    input:
        verdicts=cached("flaws_verdicts/verdicts.csv"),
        controls=cached("flaws_verdicts/verdicts.controls.csv"),
    output:
        "results/{run}/flaws/verdicts.csv",
        "results/{run}/flaws/verdicts.controls.csv",
    log:
        "results/{run}/logs/flaws/verdicts.log",
    benchmark:
        "results/{run}/logs/flaws/verdicts.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    script:
        "../scripts/copy_verdicts.py"


rule tabulate_replication:
    """The verdict on each claim of both papers."""
    input:
        verdicts=per_corpus("verdicts.csv") + [f"{RESULTS}/flaws/verdicts.csv"],
        about=corpora_of(main_points),
    output:
        **table(f"{RESULTS}/replication", "Claims"),
    log:
        f"{RESULTS}/logs/replication.log",
    benchmark:
        f"{RESULTS}/logs/replication.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        code=code("tabulate_replication"),
    script:
        "../scripts/tabulate_replication.py"


rule tabulate_controls:
    """How often each rule gives the right verdict where its claim is planted as true, and as false."""
    input:
        controls=verdicts_of(main_points, "verdicts.controls.csv"),
        about=corpora_of(main_points),
    output:
        **table(f"{RESULTS}/controls", "Controls"),
    log:
        f"{RESULTS}/logs/controls.log",
    benchmark:
        f"{RESULTS}/logs/controls.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        code=code("tabulate_controls"),
    script:
        "../scripts/tabulate_controls.py"


# A verdict stands only if its controls pass, so each of these two targets makes both.
rule replication:
    input:
        rules.tabulate_replication.output,
        rules.tabulate_controls.output,
        rules.tabulate_planted_corpora.output,
        of_this_run(rules.credibility_verdicts.output),
        of_this_run(rules.flaws_verdicts.output),


rule controls:
    input:
        rules.replication.input,


rule sensitivity:
    """Every claim judged again under each choice that the papers leave open, one at a time."""
    input:
        verdicts=verdicts_of(sensitivity_points),
        about=corpora_of(main_points),
    output:
        **figure(f"{RESULTS}/sensitivity", "Sensitivity"),
    log:
        f"{RESULTS}/logs/sensitivity.log",
    benchmark:
        f"{RESULTS}/logs/sensitivity.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        choices=lambda wildcards: [shown for _, shown in sensitivity_points()],
        code=code("sensitivity"),
    script:
        "../scripts/sensitivity.py"


rule sweep:
    """Headline metrics and verdicts for every combination of the values in the setting sweep."""
    input:
        tables=lambda wildcards: [path for one, _ in user_points() for path in swept_tables(one)],
        verdicts=verdicts_of(user_points),
        about=corpora_of(user_points),
    output:
        **figure(f"{RESULTS}/sweep", "Sweep"),
        verdicts=f"{RESULTS}/sweep_verdicts.csv",
    log:
        f"{RESULTS}/logs/sweep.log",
    benchmark:
        f"{RESULTS}/logs/sweep.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        points=lambda wildcards: [
            {
                "combination": int(Path(one.run).name),
                "paper": one.paper,
                "corpus": one.corpus,
                "settings": shown,
                "tables": swept_tables(one),
            }
            for one, shown in user_points()
        ],
        code=code("sweep"),
    script:
        "../scripts/sweep.py"
