from job import output, read, settings

from credflow.papers.credibility.artifacts import estimation
from credflow.papers.writing.artifacts import write_artifact

table = estimation.numbers(
    read("labelled"), read("grid"), settings.sample_size, settings.draws, settings.seed
)
notes = estimation.notes(table, settings.sample_size)
write_artifact(estimation, table, notes, [read("about")], output)
