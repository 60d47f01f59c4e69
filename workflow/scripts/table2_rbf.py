from job import output, read, settings

from credflow.papers.flaws.artifacts import table2_strategies_rbf
from credflow.papers.flaws.artifacts.summaries import describe_corpus, describe_tuning
from credflow.papers.flaws.experiment.evidence import gather_both
from credflow.papers.writing.artifacts import write_artifact

splits, about = read("splits"), read("about")
evidence = gather_both(splits, settings.flaws, read("rbf"), [])
corpus_notes = describe_corpus(splits, settings.flaws, about["simulated"], about["summary"]["partial"])
gamma_note = describe_tuning(settings.gammas, settings.costs, settings.tuned_sets, settings.tuned_strategies)
table = table2_strategies_rbf.numbers(evidence)
notes = table2_strategies_rbf.notes(evidence, gamma_note, corpus_notes)
write_artifact(table2_strategies_rbf, table, notes, [about], output)
