from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/corpora.smk"
include: "workflow/rules/credibility_experiment.smk"
include: "workflow/rules/credibility.smk"
include: "workflow/rules/flaws_experiment.smk"
include: "workflow/rules/flaws.smk"
include: "workflow/rules/points.smk"
include: "workflow/rules/verdicts.smk"
include: "workflow/rules/report.smk"


report: "workflow/report/workflow.rst"


onstart:
    hold_lock()


# The default, as the first rule of this file. `default_target: True` would displace a parent workflow's.
rule all:
    input:
        rules.credibility.input,
        rules.flaws.input,
        rules.replication.input,
        rules.sensitivity.output,
        rules.record_run.output,
        rules.article.output,
