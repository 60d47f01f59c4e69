from job import output, read, settings

from credflow.papers.credibility.artifacts import recall_vs_labels
from credflow.papers.credibility.experiment.trials import combine
from credflow.papers.writing.artifacts import write_artifact

table = recall_vs_labels.numbers(combine(read("runs")), settings.focus_tau)
notes = recall_vs_labels.notes(table, settings.draws)
write_artifact(recall_vs_labels, table, notes, [read("about")], output)
