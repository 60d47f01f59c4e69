# The verdicts of both papers: in the run itself, under each open choice, and over a user's sweep.
# All come from the same cached rules, judge_credibility and judge_flaws.

from credflow.papers.pipeline.sweep_points import Point, sweep_points

ABOUT = {"credibility": "labelled/about.json", "flaws": "articles/about.json"}
SWEPT_TABLES = {
    "credibility": ["credibility/{corpus}/table1"],
    "flaws": ["flaws/table2_strategies_rbf", "flaws/table4_strategies_linear"],
}


def main_points():
    return [Point(experiment, {}) for experiment in EXPERIMENTS.main]


@one_line_errors()
def sensitivity_points():
    return [*main_points(), *sweep_points(EXPERIMENTS.sensitivity, EXPERIMENTS.settings, CACHE)]


@one_line_errors()
def user_points():
    if not EXPERIMENTS.settings.sweep:
        raise InputError("config: sweep: is empty; try --config 'sweep={seed: [0, 1, 2]}'")
    if not (points := sweep_points(EXPERIMENTS.sweep, EXPERIMENTS.settings, CACHE)):
        names = ", ".join(EXPERIMENTS.settings.sweep)
        raise InputError(f"config: sweep: these values of {names} change no verdict, nor Tables 1, 2 and 4")
    return points


def verdicts_of(points, file="verdicts.csv"):
    return one_line_errors()(
        lambda wildcards: [CACHE.paths(f"{one.paper}_verdicts/{file}", one)[0] for one, _ in points()]
    )


def corpora_of(points):
    return one_line_errors()(lambda wildcards: [CACHE.paths(ABOUT[one.paper], one)[0] for one, _ in points()])


def swept_tables(one):
    return [f"results/{one.run}/{stem.format(corpus=one.corpus)}.csv" for stem in SWEPT_TABLES[one.paper]]


rule credibility_verdicts:
    """The credibility paper's verdicts and controls, beside its figures."""
    input:
        verdicts=cached("credibility_verdicts/verdicts.csv"),
        controls=cached("credibility_verdicts/verdicts.controls.csv"),
    output:
        "results/{run}/credibility/{corpus}/verdicts.csv",
        "results/{run}/credibility/{corpus}/verdicts.controls.csv",
    log:
        "results/{run}/logs/credibility/{corpus}/verdicts.log",
    benchmark:
        "results/{run}/logs/credibility/{corpus}/verdicts.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    script:
        "../scripts/copy_verdicts.py"


rule flaws_verdicts:
    """The flaw paper's verdicts and controls, beside its figures."""
    input:
        verdicts=cached("flaws_verdicts/verdicts.csv"),
        controls=cached("flaws_verdicts/verdicts.controls.csv"),
    output:
        "results/{run}/flaws/verdicts.csv",
        "results/{run}/flaws/verdicts.controls.csv",
    log:
        "results/{run}/logs/flaws/verdicts.log",
    benchmark:
        "results/{run}/logs/flaws/verdicts.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    script:
        "../scripts/copy_verdicts.py"


rule tabulate_replication:
    """The verdict on each claim of both papers."""
    input:
        verdicts=per_corpus("verdicts.csv") + [f"{RESULTS}/flaws/verdicts.csv"],
        about=corpora_of(main_points),
    output:
        **table(f"{RESULTS}/replication", "Claims"),
    log:
        f"{RESULTS}/logs/replication.log",
    benchmark:
        f"{RESULTS}/logs/replication.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        code=code("tabulate_replication"),
    script:
        "../scripts/tabulate_replication.py"


rule tabulate_controls:
    """How often each rule gives the right verdict where its claim is planted as true, and as false."""
    input:
        controls=verdicts_of(main_points, "verdicts.controls.csv"),
        about=corpora_of(main_points),
    output:
        **table(f"{RESULTS}/controls", "Controls"),
    log:
        f"{RESULTS}/logs/controls.log",
    benchmark:
        f"{RESULTS}/logs/controls.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        code=code("tabulate_controls"),
    script:
        "../scripts/tabulate_controls.py"


# A verdict stands only if its controls pass, so each of these two targets makes both.
rule replication:
    input:
        rules.tabulate_replication.output,
        rules.tabulate_controls.output,
        of_this_run(rules.credibility_verdicts.output),
        of_this_run(rules.flaws_verdicts.output),


rule controls:
    input:
        rules.replication.input,


rule sensitivity:
    """Every claim judged again under each choice that the papers leave open, one at a time."""
    input:
        verdicts=verdicts_of(sensitivity_points),
        about=corpora_of(main_points),
    output:
        **figure(f"{RESULTS}/sensitivity", "Sensitivity"),
    log:
        f"{RESULTS}/logs/sensitivity.log",
    benchmark:
        f"{RESULTS}/logs/sensitivity.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        choices=lambda wildcards: [shown for _, shown in sensitivity_points()],
        code=code("sensitivity"),
    script:
        "../scripts/sensitivity.py"


rule sweep:
    """Headline metrics and verdicts for every combination of the values in the setting sweep."""
    input:
        tables=lambda wildcards: [path for one, _ in user_points() for path in swept_tables(one)],
        verdicts=verdicts_of(user_points),
        about=corpora_of(user_points),
    output:
        **figure(f"{RESULTS}/sweep", "Sweep"),
        verdicts=f"{RESULTS}/sweep_verdicts.csv",
    log:
        f"{RESULTS}/logs/sweep.log",
    benchmark:
        f"{RESULTS}/logs/sweep.benchmark.tsv"
    conda:
        "../envs/credflow.yaml"
    resources:
        **LIGHT,
    params:
        points=lambda wildcards: [
            {
                "combination": int(Path(one.run).name),
                "paper": one.paper,
                "corpus": one.corpus,
                "settings": shown,
                "tables": swept_tables(one),
            }
            for one, shown in user_points()
        ],
        code=code("sweep"),
    script:
        "../scripts/sweep.py"
