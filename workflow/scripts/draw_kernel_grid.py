from job import output, read, settings

from credflow.papers.flaws.artifacts import kernel_grid
from credflow.papers.flaws.artifacts.summaries import describe_corpus
from credflow.papers.flaws.experiment.evidence import gather_both
from credflow.papers.writing.artifacts import write_artifact

splits, about = read("splits"), read("about")
evidence = gather_both(splits, settings.flaws, read("rbf"), [])
corpus_notes = describe_corpus(splits, settings.flaws, about["simulated"], about["summary"]["partial"])
table = kernel_grid.numbers(evidence, settings.gammas, settings.costs)
notes = kernel_grid.notes(evidence, settings.tuned_sets, settings.tuned_strategies, corpus_notes)
write_artifact(kernel_grid, table, notes, [about], output)
