from job import output, read, settings

from credflow.papers.credibility.artifacts import calibration
from credflow.papers.credibility.experiment.trials import combine
from credflow.papers.writing.artifacts import write_artifact

table = calibration.numbers(combine(read("runs")))
notes = calibration.notes(table, settings.draws)
write_artifact(calibration, table, notes, [read("about")], output)
