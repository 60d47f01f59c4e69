TRIAL_SETTINGS = ["thresholds", "focus_tau", "draws", "seed"]
SEARCH_SETTINGS = [*TRIAL_SETTINGS, "sample_size", "max_estimates"]

CREDIBILITY = {}  # by run and corpus name: the files that artifacts are made from
for (run, name), corpus in CORPUS.items():
    gibbs = chosen(run, "consistency", "strengths", "grid_points", "burn_in", "sweeps", "seed")
    grid = stage("grid", gibbs, corpus=corpus)
    search = stage("search", chosen(run, *SEARCH_SETTINGS), corpus=corpus, grid=grid)
    mira = stage("mira", chosen(run, *SEARCH_SETTINGS, "mira_labels"), corpus=corpus)
    audits = chosen(run, *TRIAL_SETTINGS, "budget", "other_budgets", "confidence")
    certified = stage("certified", audits, corpus=corpus)
    bins = stage("bins", {}, corpus=corpus)
    printed = stage("printed", chosen(run, "consistency", "sample_size", "seed"), corpus=corpus)
    CREDIBILITY[run, name] = {
        "trials": [f"{folder}/trials.parquet" for folder in (search, mira, certified)],
        "convergence": f"{grid}/convergence.csv",
        "bins": f"{bins}/bins.parquet",
        "printed": f"{printed}/findings.json",
    }


rule gibbs_grid:
    input:
        corpus=upstream("corpus", "corpus"),
    output:
        grid="results/cache/grid/{key}/grid.npz",
        convergence="results/cache/grid/{key}/convergence.csv",
    log:
        "results/cache/grid/{key}/gibbs.log",
    conda:
        "../envs/credflow.yaml"
    threads: 4
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        settings=stage_settings,
        code=code("gibbs_grid"),
    script:
        "../scripts/gibbs_grid.py"


rule paper_search:
    input:
        corpus=upstream("corpus", "corpus"),
        grid=upstream("grid", "grid.npz"),
    output:
        "results/cache/search/{key}/trials.parquet",
    log:
        "results/cache/search/{key}/trials.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        settings=stage_settings,
        code=code("paper_search"),
    script:
        "../scripts/paper_search.py"


rule mira_baseline:
    input:
        corpus=upstream("corpus", "corpus"),
    output:
        "results/cache/mira/{key}/trials.parquet",
    log:
        "results/cache/mira/{key}/trials.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=3000,
        runtime=30,
    params:
        settings=stage_settings,
        code=code("mira_baseline"),
    script:
        "../scripts/mira_baseline.py"


rule certified_method:
    input:
        corpus=upstream("corpus", "corpus"),
    output:
        "results/cache/certified/{key}/trials.parquet",
    log:
        "results/cache/certified/{key}/trials.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        settings=stage_settings,
        code=code("certified_method"),
    script:
        "../scripts/certified_method.py"


rule feature_bins:
    input:
        corpus=upstream("corpus", "corpus"),
    output:
        "results/cache/bins/{key}/bins.parquet",
    log:
        "results/cache/bins/{key}/bins.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=3000,
        runtime=10,
    params:
        code=code("feature_bins"),
    script:
        "../scripts/feature_bins.py"


rule model_as_printed:
    input:
        corpus=upstream("corpus", "corpus"),
    output:
        "results/cache/printed/{key}/findings.json",
    log:
        "results/cache/printed/{key}/findings.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=3000,
        runtime=10,
    params:
        settings=stage_settings,
        code=code("model_as_printed"),
    script:
        "../scripts/model_as_printed.py"


for stem, kind, title, needs in [
    ("monotonicity", "figure", "Figure 2: monotonicity", ["bins"]),
    ("recall_vs_labels", "figure", "Figure 3: output against labels", ["trials"]),
    ("ratio_to_baseline", "figure", "Figure 4: ratio to the baseline", ["trials"]),
    ("calibration", "figure", "Figure 5: calibration", ["trials"]),
    ("table1", "table", "Table 1: the learning process", ["trials", "convergence"]),
    ("guarantee", "figure", "Ours: how often each method misses", ["trials"]),
]:

    rule:
        name:
            f"make_{stem}"
        input:
            unpack(credibility_inputs(needs)),
        output:
            **artifact("credibility", stem, kind, title),
        log:
            f"results/{{run}}/logs/{{corpus}}/{stem}.log",
        conda:
            "../envs/credflow.yaml"
        resources:
            mem_mb=1000,
            runtime=5,
        params:
            stem=stem,
            settings=credibility_settings(needs),
            code=code("credibility_artifact"),
        script:
            "../scripts/credibility_artifact.py"


rule credibility_verdicts:
    input:
        unpack(credibility_inputs(["trials", "bins", "printed"])),
    output:
        "results/{run}/credibility/{corpus}/verdicts.csv",
    log:
        "results/{run}/logs/{corpus}/verdicts.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        code=code("credibility_verdicts"),
    script:
        "../scripts/credibility_verdicts.py"
