from job import output, read, settings

from credflow.papers.flaws.artifacts import learning_curve
from credflow.papers.flaws.artifacts.summaries import describe_corpus
from credflow.papers.flaws.experiment.evidence import gather_both
from credflow.papers.writing.artifacts import write_artifact

splits, about = read("splits"), read("about")
evidence = gather_both(splits, settings.flaws, read("rbf"), read("linear"))
corpus_notes = describe_corpus(splits, settings.flaws, about["simulated"], about["summary"]["partial"])
table = learning_curve.numbers(read("smaller"), evidence)
notes = learning_curve.notes(table, evidence, corpus_notes)
write_artifact(learning_curve, table, notes, [about], output)
