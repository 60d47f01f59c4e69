from job import output, read, settings

from credflow.papers.flaws.artifacts import table5_best_gamma
from credflow.papers.flaws.artifacts.summaries import run_notes
from credflow.papers.flaws.experiment.evidence import gather
from credflow.papers.writing.artifacts import write_artifact

evidence, about = gather(read("splits"), settings.flaws, *read("rbf")), read("about")
table = table5_best_gamma.numbers(evidence)
notes = table5_best_gamma.NOTES + run_notes(evidence, about, "rbf")
write_artifact(table5_best_gamma, table, notes, [about], output)
