from job import output, read, settings

from credflow.papers.flaws.artifacts import table3_recall_per_flaw
from credflow.papers.flaws.artifacts.summaries import run_notes
from credflow.papers.flaws.experiment.evidence import gather
from credflow.papers.writing.artifacts import write_artifact

evidence, about = gather(read("splits"), settings.flaws, *read("rbf")), read("about")
table = table3_recall_per_flaw.numbers(evidence)
notes = table3_recall_per_flaw.NOTES + run_notes(evidence, about, "rbf")
write_artifact(table3_recall_per_flaw, table, notes, [about], output)
