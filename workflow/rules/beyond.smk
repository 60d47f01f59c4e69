COMPARISON = {}  # stage by run
for run, settings in RUNS.items():
    needs = ["scale"] if settings.articles == ["simulated"] else []
    compared = chosen(run, "comparison_folds", "comparison_repeats", "seed", *needs)
    COMPARISON[run] = stage("comparison", compared, articles=ARTICLES[run])


rule compare_learners:
    input:
        solver=COMPILED_SOLVER,
        articles=upstream("articles", "articles.parquet"),
    output:
        "results/cache/comparison/{key}/comparison.parquet",
    log:
        "results/cache/comparison/{key}/comparison.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        settings=stage_settings,
        code=code("compare_learners"),
    script:
        "../scripts/compare_learners.py"


rule make_beyond_the_paper:
    input:
        comparison=lambda wildcards: f"{COMPARISON[wildcards.run]}/comparison.parquet",
        summary=lambda wildcards: f"{ARTICLES[wildcards.run]}/summary.json",
    output:
        **artifact("flaws", "beyond_the_paper", "figure", "Ours: PU learners compared"),
    log:
        "results/{run}/logs/beyond_the_paper.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        corpus=lambda wildcards: articles_name(wildcards.run),
        settings=lambda wildcards: chosen(wildcards.run, "comparison_folds", "comparison_repeats", "seed"),
        code=code("beyond_the_paper"),
    script:
        "../scripts/beyond_the_paper.py"
