# A rule for each cached stage (papers/*/stages.py), each artifact (papers/*/artifacts/) and each paper's verdicts:
#
#   results/cache/<stage>/<key>/<stage or part>.<format>
#   results/<run>/credibility/<corpus>/<artifact>.*
#   results/<run>/flaws/<artifact>.*
#
# No rule has an output in data_dir, where Snakemake would delete it. Corpora are downloaded inside their jobs.

for spec in PLAN.rules():

    rule:
        name:
            spec.name
        input:
            unpack(planned(spec, "inputs")),
        output:
            **outputs(spec.path, spec.suffixes, **spec.report),
        log:
            f"{spec.log}.log",
        benchmark:
            f"{spec.log}.benchmark.tsv"
        conda:
            "../envs/credflow.yaml"
        threads: planned(spec, "threads")
        resources:
            mem_mb=spec.mem_mb,
            runtime=spec.runtime,
        params:
            settings=planned(spec, "settings"),
            steps=planned(spec, "steps"),
            version=planned(spec, "version"),
            caption=spec.caption,
        script:
            "../scripts/run_job.py"
