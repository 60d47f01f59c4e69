from job import output, read, settings

from credflow.papers.flaws.artifacts import table4_strategies_linear
from credflow.papers.flaws.artifacts.summaries import describe_corpus
from credflow.papers.flaws.experiment.evidence import gather_both
from credflow.papers.writing.artifacts import write_artifact

splits, about = read("splits"), read("about")
evidence = gather_both(splits, settings.flaws, [], read("linear"))
corpus_notes = describe_corpus(splits, settings.flaws, about["simulated"], about["summary"]["partial"])
table = table4_strategies_linear.numbers(evidence)
notes = table4_strategies_linear.notes(evidence, corpus_notes)
write_artifact(table4_strategies_linear, table, notes, [about], output)
