# Input functions for verdicts.smk. A point is one paper on one corpus, in the run or in one of its sweeps.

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
