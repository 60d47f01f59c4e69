from job import output, read, settings

from credflow.papers.credibility.artifacts import table1
from credflow.papers.credibility.experiment.trials import combine
from credflow.papers.writing.artifacts import write_artifact

table = table1.numbers(combine(read("runs")), settings.taus)
notes = table1.notes(table)
write_artifact(table1, table, notes, [read("about")], output)
