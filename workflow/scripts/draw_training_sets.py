from job import output, read, settings

from credflow.papers.flaws.artifacts import training_sets
from credflow.papers.flaws.artifacts.summaries import run_notes
from credflow.papers.flaws.experiment.evidence import gather
from credflow.papers.writing.artifacts import write_artifact

evidence, about = gather(read("splits"), settings.flaws, *read("rbf"), read("linear")), read("about")
table = training_sets.numbers(evidence)
notes = training_sets.NOTES + run_notes(evidence, about, "rbf", "linear")
write_artifact(training_sets, table, notes, [about], output)
