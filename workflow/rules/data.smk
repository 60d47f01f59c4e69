# Corpora are downloaded inside these jobs. No rule has an output in data_dir, where Snakemake would delete it.

CORPUS = {}  # stage by run and corpus name
ARTICLES = {}  # stage by run
for run, settings in RUNS.items():
    for name, source in claim_sources(run).items():
        needs = (
            ["scale", "seed"] if source == "simulated" else ["data_dir"] if source in PUBLIC_CLAIMS else []
        )
        CORPUS[run, name] = stage("claims", {"claims": [source], **chosen(run, *needs)})
    simulated = settings.articles == ["simulated"]
    needs = ["scale"] if simulated else ["data_dir", "tagged_per_flaw", "untagged"]
    ARTICLES[run] = stage("articles", chosen(run, "articles", "seed", *needs))


rule read_claims:
    output:
        corpus=directory("results/cache/claims/{key}/corpus"),
        summary="results/cache/claims/{key}/summary.json",
    log:
        "results/cache/claims/{key}/read.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        settings=stage_settings,
        files=own_files("claims", "*"),
        code=code("read_claims"),
    script:
        "../scripts/read_claims.py"


rule read_articles:
    output:
        table="results/cache/articles/{key}/articles.parquet",
        summary="results/cache/articles/{key}/summary.json",
    log:
        "results/cache/articles/{key}/read.log",
    conda:
        "../envs/credflow.yaml"
    threads: lambda wildcards: 1 if stage_settings(wildcards)["articles"] == ["simulated"] else 8
    resources:
        mem_mb=4000,
        runtime=720,
    params:
        settings=stage_settings,
        files=own_files("articles", "**/*"),
        code=code("read_articles"),
    script:
        "../scripts/read_articles.py"
