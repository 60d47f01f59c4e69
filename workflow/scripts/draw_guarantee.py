from job import output, read, settings

from credflow.papers.credibility.artifacts import guarantee
from credflow.papers.credibility.experiment.trials import combine
from credflow.papers.writing.artifacts import write_artifact

table = guarantee.numbers(combine(read("runs")), settings.confidence)
notes = guarantee.notes(table, settings.draws)
write_artifact(guarantee, table, notes, [read("about")], output)
