from job import output, read, settings

from credflow.papers.credibility.artifacts import equal_labels
from credflow.papers.credibility.experiment.trials import combine
from credflow.papers.writing.artifacts import write_artifact

table = equal_labels.numbers(combine(read("runs")), settings.focus_tau, settings.confidence)
notes = equal_labels.notes(table, settings.draws, settings.focus_tau)
write_artifact(equal_labels, table, notes, [read("about")], output)
