from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/papers.smk"
include: "workflow/rules/report.smk"


report: "workflow/report/workflow.rst"


onstart:
    hold_lock()


# The default, as the first rule of this file. `default_target: True` would displace a parent workflow's.
rule all:
    input:
        lambda wildcards: PLAN.files([job for jobs in PLAN.targets.values() for job in jobs]),
        rules.make_replication.output,
        rules.record_run.output,
        rules.article.output,


# A verdict stands only if its controls pass, so one set of jobs makes both.
for target in ("replication", "controls"):

    rule:
        name:
            target
        input:
            lambda wildcards: PLAN.files(PLAN.targets["verdicts"]),
            rules.make_replication.output,


# Each artifact, `credibility` and `flaws` can be asked for by name.
for target, jobs in PLAN.targets.items():

    rule:
        name:
            target
        input:
            lambda wildcards, jobs=jobs: PLAN.files(jobs),
