from job import output, read, settings

from credflow.papers.flaws.artifacts import learning_curve
from credflow.papers.flaws.artifacts.summaries import run_notes
from credflow.papers.flaws.experiment.evidence import gather
from credflow.papers.writing.artifacts import write_artifact

evidence, about = gather(read("splits"), settings.flaws, *read("rbf"), read("linear")), read("about")
table = learning_curve.numbers(evidence, read("smaller"))
notes = learning_curve.NOTES + run_notes(evidence, about, "rbf", "linear")
write_artifact(learning_curve, table, notes, [about], output)
