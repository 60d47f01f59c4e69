from job import output, read, settings

from credflow.papers.credibility.artifacts import coupling
from credflow.papers.writing.artifacts import write_artifact

grid = read("grid")
table = coupling.numbers(grid, read("labelled").truth, settings.thresholds)
notes = coupling.notes(grid)
write_artifact(coupling, table, notes, [read("about")], output)
