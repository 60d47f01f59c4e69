RESULTS = f"results/{SETTINGS.run}"


rule make_replication:
    input:
        expand(f"{RESULTS}/credibility/{{corpus}}/verdicts.csv", corpus=claim_sources(SETTINGS.run)),
        f"{RESULTS}/flaws/verdicts.csv",
    output:
        **reported(f"{RESULTS}/replication", "table", "replication", category="0. Verdict"),
    log:
        f"{RESULTS}/logs/replication.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        code=code("replication"),
    script:
        "../scripts/replication.py"


TARGETS["replication"] += rules.make_replication.output


rule record_run:
    input:
        claims=[f"{CORPUS[SETTINGS.run, name]}/summary.json" for name in claim_sources(SETTINGS.run)],
        articles=f"{ARTICLES[SETTINGS.run]}/summary.json",
    output:
        report(f"{RESULTS}/record.json", caption="../report/record.rst", category="3. Settings and inputs"),
    log:
        f"{RESULTS}/logs/record.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        settings=SETTINGS.model_dump(),
        corpora=list(claim_sources(SETTINGS.run)),
        code=hash_files(PACKAGE.rglob("*.py")),
    script:
        "../scripts/record_run.py"


rule sweep:
    input:
        sweep_inputs,
    output:
        **reported(f"{RESULTS}/sweep", "figure", "sweep", category="4. Sweep"),
    log:
        f"{RESULTS}/logs/sweep.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        combinations=sweep_rows,
        code=code("sweep"),
    script:
        "../scripts/sweep.py"
