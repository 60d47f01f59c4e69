# The record of a run, and its write-up.

from credflow.papers.pipeline.config import changed_settings
from credflow.papers.pipeline.provenance import commit


rule record_run:
    """The commit, settings, package versions and input checksums of the run."""
    input:
        about=corpora_of(main_points),
    output:
        report(f"{RESULTS}/record.json", caption="../report/record.rst", category="3. Settings and inputs"),
    log:
        f"{RESULTS}/logs/record.log",
    benchmark:
        f"{RESULTS}/logs/record.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        settings=EXPERIMENTS.settings.model_dump(),
        changed=changed_settings(EXPERIMENTS.settings, DEFAULTS),
        commit=lambda wildcards: commit(),
        code=code("record_run"),
    script:
        "../scripts/record_run.py"


rule article:
    """The reproduction written up."""
    input:
        rules.credibility.input,
        rules.flaws.input,
        rules.replication.input,
        rules.sensitivity.output,
        rules.record_run.output,
    output:
        report(
            f"{RESULTS}/article.html",
            caption="../report/article.rst",
            category="0. Verdict",
            subcategory="Article",
        ),
        report(
            f"{RESULTS}/supplement.html",
            caption="../report/supplement.rst",
            category="0. Verdict",
            subcategory="Supplement",
        ),
    log:
        f"{RESULTS}/logs/article.log",
    benchmark:
        f"{RESULTS}/logs/article.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        code=code("article"),
    script:
        "../scripts/article.py"
