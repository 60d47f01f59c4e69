from job import output, read, settings

from credflow.papers.flaws.artifacts import table4_strategies_linear
from credflow.papers.flaws.artifacts.summaries import run_notes
from credflow.papers.flaws.experiment.evidence import gather
from credflow.papers.writing.artifacts import write_artifact

evidence, about = gather(read("splits"), settings.flaws, read("linear")), read("about")
table = table4_strategies_linear.numbers(evidence)
notes = table4_strategies_linear.NOTES + run_notes(evidence, about, "linear")
write_artifact(table4_strategies_linear, table, notes, [about], output)
