from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/credibility.smk"
include: "workflow/rules/flaws.smk"
include: "workflow/rules/beyond.smk"
include: "workflow/rules/report.smk"


report: "workflow/report/workflow.rst"


onstart:
    hold_lock()


rule all:
    default_target: True
    input:
        sorted({file for files in TARGETS.values() for file in files}),
        rules.record_run.output,


# Each artifact, `credibility` and `flaws` can be asked for by name.
for target, files in TARGETS.items():

    rule:
        name:
            target
        input:
            files,
