# The outputs that span both papers.


rule make_replication:
    input:
        [job.outputs[0] for job in PLAN.targets["verdicts"]],
    output:
        **outputs(f"{RESULTS}/replication", TABLE, category="0. Verdict", subcategory="Claims"),
        controls=[f"{RESULTS}/controls.{suffix}" for suffix in TABLE if suffix != "html"],
        controls_html=outputs(f"{RESULTS}/controls", TABLE, category="0. Verdict", subcategory="Controls")[
            "html"
        ],
    log:
        f"{RESULTS}/logs/replication.log",
    benchmark:
        f"{RESULTS}/logs/replication.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        simulated=all(experiment.corpus.simulated for experiment in PLAN.experiments),
        version=PLAN.version("credflow.papers.replication", PLAN.targets["verdicts"]),
        caption=read_module("credflow.papers.replication").docstring,
    script:
        "../scripts/replication.py"


rule record_run:
    input:
        [job.outputs[0] for job in PLAN.corpora()],
    output:
        report(f"{RESULTS}/record.json", caption="../report/record.rst", category="3. Settings and inputs"),
    log:
        f"{RESULTS}/logs/record.log",
    benchmark:
        f"{RESULTS}/logs/record.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=3000,
        runtime=5,
    params:
        settings=PLAN.settings.model_dump(),
        commit=lambda wildcards: commit(),
        corpora=list(PLAN.corpora().values()),
        changed=PLAN.changed_settings(DEFAULTS),
        version=PLAN.version(
            "credflow.papers.provenance", [job for jobs in PLAN.targets.values() for job in jobs]
        ),
    script:
        "../scripts/record_run.py"


rule article:
    input:
        [file for jobs in PLAN.targets.values() for job in jobs for file in job.outputs],
        rules.make_replication.output,
        rules.record_run.output,
    output:
        report(
            f"{RESULTS}/article.html",
            caption="../report/article.rst",
            category="0. Verdict",
            subcategory="Article",
        ),
    log:
        f"{RESULTS}/logs/article.log",
    benchmark:
        f"{RESULTS}/logs/article.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        version=PLAN.version(
            "credflow.papers.article.page", [job for jobs in PLAN.targets.values() for job in jobs]
        ),
    script:
        "../scripts/article.py"


rule sweep:
    input:
        sweep_inputs,
    output:
        **outputs(f"{RESULTS}/sweep", FIGURE, category="4. Sweep"),
    log:
        f"{RESULTS}/logs/sweep.log",
    benchmark:
        f"{RESULTS}/logs/sweep.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        points=lambda wildcards: list(PLAN.sweep().values()),
        version=lambda wildcards: PLAN.version("credflow.papers.sweep", PLAN.sweep()),
        caption=read_module("credflow.papers.sweep").docstring,
    script:
        "../scripts/sweep.py"
