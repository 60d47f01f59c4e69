from job import output, read, settings

from credflow.papers.flaws.artifacts import beyond_the_paper
from credflow.papers.writing.artifacts import write_artifact

about = read("about")
table = beyond_the_paper.numbers(read("outcomes"))
repetitions = settings.comparison_folds, settings.comparison_repeats
notes = beyond_the_paper.notes(table, *repetitions, about["simulated"], about["summary"]["partial"])
write_artifact(beyond_the_paper, table, notes, [about], output)
