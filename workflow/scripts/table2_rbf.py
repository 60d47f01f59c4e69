from job import output, read, settings

from credflow.papers.flaws.artifacts import table2_strategies_rbf
from credflow.papers.flaws.artifacts.summaries import run_notes
from credflow.papers.flaws.experiment.evidence import gather
from credflow.papers.writing.artifacts import write_artifact

evidence, about = gather(read("splits"), settings.flaws, *read("rbf")), read("about")
table = table2_strategies_rbf.numbers(evidence)
notes = table2_strategies_rbf.NOTES + run_notes(evidence, about, "rbf")
write_artifact(table2_strategies_rbf, table, notes, [about], output)
