from job import output, settings

from credflow.papers.credibility.artifacts import planted_corpora
from credflow.papers.credibility.claims.planted_corpora import WORLDS, run_experiment
from credflow.papers.writing.artifacts import write_artifact

table = planted_corpora.numbers([run_experiment(world, settings.seed) for world in WORLDS])
about = {"name": "planted", "simulated": True}
write_artifact(planted_corpora, table, planted_corpora.notes(table), [about], output)
