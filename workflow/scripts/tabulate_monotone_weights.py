from job import output, read

from credflow.papers.credibility.artifacts import monotone_weights
from credflow.papers.writing.artifacts import write_artifact

table = monotone_weights.numbers(read("grid"), read("labelled").truth)
notes = monotone_weights.notes()
write_artifact(monotone_weights, table, notes, [read("about")], output)
