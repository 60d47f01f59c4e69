from credflow.flaws.protocol import TRAINING_SETS

COMPILED_SOLVER = "results/cache/solver/compiled"

FLAW_FILES = {}  # by run: the files that artifacts are made from
for run, settings in RUNS.items():
    shrink = settings.scale if settings.articles == ["simulated"] else 1
    sizes = {"training_positives": round(settings.training_positives * shrink)}
    splits = stage("splits", sizes | chosen(run, "outer_folds", "seed"), articles=ARTICLES[run])
    tuning = stage("tuning", chosen(run, "tuned_strategies"), splits=splits)
    validation = [f"{tuning}/{name}.pickle" for name in settings.tuned_sets]
    scores = stage("scores", {}, splits=splits, validation=validation)
    FLAW_FILES[run] = {
        "summary": f"{ARTICLES[run]}/summary.json",
        "splits": f"{splits}/splits.pickle",
        "validation": validation,
        "scores": [f"{scores}/{name}.pickle" for name in TRAINING_SETS],
    }


wildcard_constraints:
    training_set=r"U\d+\.\d",


# The fits wait for this, or each would compile the solver for itself.
rule compile_solver:
    output:
        touch(COMPILED_SOLVER),
    log:
        "results/cache/solver/compile.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("flaw_solver"),
    script:
        "../scripts/flaw_solver.py"


rule split_articles:
    input:
        articles=upstream("articles", "articles.parquet"),
    output:
        "results/cache/splits/{key}/splits.pickle",
    log:
        "results/cache/splits/{key}/splits.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        settings=stage_settings,
        code=code("flaw_splits"),
    script:
        "../scripts/flaw_splits.py"


rule tune_on_set:
    input:
        solver=COMPILED_SOLVER,
        splits=upstream("splits", "splits.pickle"),
    output:
        "results/cache/tuning/{key}/{training_set}.pickle",
    log:
        "results/cache/tuning/{key}/{training_set}.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1500,
        runtime=240,
    params:
        settings=stage_settings,
        code=code("flaw_tuning"),
    script:
        "../scripts/flaw_tuning.py"


rule score_on_set:
    input:
        solver=COMPILED_SOLVER,
        splits=upstream("splits", "splits.pickle"),
        validation=lambda wildcards: STAGES[wildcards.key]["upstream"]["validation"],
    output:
        "results/cache/scores/{key}/{training_set}.pickle",
    log:
        "results/cache/scores/{key}/{training_set}.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1500,
        runtime=30,
    params:
        code=code("flaw_scores"),
    script:
        "../scripts/flaw_scores.py"


for stem, kind, title, tested in [
    ("table2_strategies_rbf", "table", "Table 2: strategies, RBF kernel", True),
    ("table3_recall_per_flaw", "table", "Table 3: recall per flaw", True),
    ("table4_strategies_linear", "table", "Table 4: strategies, linear kernel", True),
    ("table5_best_gamma", "table", "Table 5: best gamma and C", False),
    ("training_sets", "figure", "The 40 training sets", True),
    ("kernel_grid", "figure", "The grid of gamma and C", False),
]:

    rule:
        name:
            f"make_{stem}"
        input:
            unpack(
                lambda wildcards, tested=tested: FLAW_FILES[wildcards.run]
                | ({} if tested else {"scores": []})
            ),
        output:
            **artifact("flaws", stem, kind, title),
        log:
            f"results/{{run}}/logs/{stem}.log",
        conda:
            "../envs/credflow.yaml"
        resources:
            mem_mb=1500,
            runtime=5,
        params:
            stem=stem,
            corpus=lambda wildcards: articles_name(wildcards.run),
            settings=lambda wildcards: chosen(
                wildcards.run, "tuned_sets", "tuned_strategies", "full_grid", "outer_folds", "seed"
            ),
            code=code("flaw_artifact"),
        script:
            "../scripts/flaw_artifact.py"


rule flaw_verdicts:
    input:
        unpack(lambda wildcards: FLAW_FILES[wildcards.run]),
    output:
        "results/{run}/flaws/verdicts.csv",
    log:
        "results/{run}/logs/flaw_verdicts.log",
    conda:
        "../envs/credflow.yaml"
    resources:
        mem_mb=1500,
        runtime=5,
    params:
        corpus=lambda wildcards: articles_name(wildcards.run),
        code=code("flaw_verdicts"),
    script:
        "../scripts/flaw_verdicts.py"
