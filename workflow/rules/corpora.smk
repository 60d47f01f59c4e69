# Reads each paper's corpora. No rule has an output in data_dir, where Snakemake would delete it before a rerun,
# so a public corpus is downloaded inside its job.

from credflow.papers.credibility.corpora import CORPORA as CLAIM_READERS
from credflow.papers.flaws.corpora import CORPORA as ARTICLE_READERS

stage(
    "labelled",
    "credibility",
    script="read_claims",
    settings=["claims_source"],
    watch=lambda settings, _: plugin_hash(CLAIM_READERS, settings.claims[0]),
)


rule read_claims:
    """The graph of users, posts and statements, with the truth of those that have a label."""
    output:
        "results/cache/labelled/{key}/labelled.pickle",
        about="results/cache/labelled/{key}/about.json",
    log:
        "results/cache/labelled/{key}/labelled.log",
    benchmark:
        "results/cache/labelled/{key}/labelled.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        settings=stage_settings,
    script:
        "../scripts/read_claims.py"


# Only a user's own dumps need the next three rules. Their resources suit the whole English Wikipedia.

stage(
    "scans",
    "flaws",
    script="scan_dump",
    each="dumps",
    settings=["data_dir"],
    watch=lambda _, dump: data_hash(dump, "**/*"),
)


rule scan_dump:
    """The titles, links and templates of every page in one dump file."""
    output:
        "results/cache/scans/{key}/pages.scan",
    log:
        "results/cache/scans/{key}/scans.log",
    benchmark:
        "results/cache/scans/{key}/scans.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    threads: 4
    resources:
        mem_mb=2000,
        runtime=240,
    params:
        settings=stage_settings,
    script:
        "../scripts/scan_dump.py"


stage(
    "scan_plan",
    "flaws",
    script="plan_rescans",
    after=["scans"],
    settings=["dumps", "tagged_per_flaw", "untagged", "seed"],
)


rule plan_rescans:
    """The sample of pages whose features are measured."""
    input:
        scans=cached("scans/pages.scan"),
    output:
        "results/cache/scan_plan/{key}/scan_plan.pickle",
    log:
        "results/cache/scan_plan/{key}/scan_plan.log",
    benchmark:
        "results/cache/scan_plan/{key}/scan_plan.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=8000,
        runtime=60,
    params:
        settings=stage_settings,
    script:
        "../scripts/plan_rescans.py"


stage("rescans", "flaws", script="rescan_dump", after=["scan_plan"], each="dumps", settings=["data_dir"])


rule rescan_dump:
    """The features of the sampled pages in one dump file."""
    input:
        plan=cached("scan_plan/scan_plan.pickle"),
    output:
        "results/cache/rescans/{key}/pages.scan",
    log:
        "results/cache/rescans/{key}/rescans.log",
    benchmark:
        "results/cache/rescans/{key}/rescans.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    threads: 2
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        settings=stage_settings,
    script:
        "../scripts/rescan_dump.py"


stage(
    "articles",
    "flaws",
    script="read_articles",
    after=["scans", "rescans"],
    settings=["articles", "articles_source"],
    watch=lambda settings, _: [plugin_hash(ARTICLE_READERS, one, "**/*") for one in settings.articles],
)


rule read_articles:
    """The table of articles, with their features and cleanup tags."""
    input:
        scans=cached("scans/pages.scan"),
        rescans=cached("rescans/pages.scan"),
    output:
        "results/cache/articles/{key}/articles.pickle",
        about="results/cache/articles/{key}/about.json",
    log:
        "results/cache/articles/{key}/articles.log",
    benchmark:
        "results/cache/articles/{key}/articles.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    threads: lambda wildcards: 1 if stage_settings(wildcards)["articles"] == ["simulated"] else 8
    resources:
        mem_mb=8000,
        runtime=120,
    params:
        settings=stage_settings,
    script:
        "../scripts/read_articles.py"
