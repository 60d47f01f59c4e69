from job import output, read, settings

from credflow.papers.credibility.artifacts import coupling
from credflow.papers.writing.artifacts import write_artifact

table = coupling.numbers(read("diagnosis"), settings.thresholds)
notes = coupling.notes(table)
write_artifact(coupling, table, notes, [read("about")], output)
