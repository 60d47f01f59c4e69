from job import output, read, settings

from credflow.papers.credibility.artifacts import ratio_to_baseline
from credflow.papers.credibility.experiment.trials import combine
from credflow.papers.writing.artifacts import write_artifact

table = ratio_to_baseline.numbers(combine(read("runs")))
notes = ratio_to_baseline.notes(table, settings.draws)
write_artifact(ratio_to_baseline, table, notes, [read("about")], output)
