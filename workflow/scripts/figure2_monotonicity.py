from job import output, read

from credflow.papers.credibility.artifacts import monotonicity
from credflow.papers.credibility.experiment.feature_bins import count_by_feature
from credflow.papers.writing.artifacts import write_artifact

table = monotonicity.numbers(count_by_feature(read("labelled")))
notes = monotonicity.notes(table)
write_artifact(monotonicity, table, notes, [read("about")], output)
