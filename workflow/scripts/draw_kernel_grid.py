from job import output, read, settings

from credflow.papers.flaws.artifacts import kernel_grid
from credflow.papers.flaws.artifacts.summaries import run_notes
from credflow.papers.flaws.experiment.evidence import gather
from credflow.papers.writing.artifacts import write_artifact

evidence, about = gather(read("splits"), settings.flaws, *read("rbf")), read("about")
table = kernel_grid.numbers(evidence)
notes = kernel_grid.NOTES + run_notes(evidence, about, "rbf")
write_artifact(kernel_grid, table, notes, [about], output)
