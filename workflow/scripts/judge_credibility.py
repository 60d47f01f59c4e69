from job import output, read, settings

from credflow.papers.credibility.claims.catalogue import CLAIMS
from credflow.papers.credibility.claims.measured import gather
from credflow.papers.credibility.experiment.trials import combine
from credflow.papers.replication import write_verdicts

measured = gather(read("labelled"), read("grid"), combine(read("runs")), settings.votes, settings.sample_size)
write_verdicts(CLAIMS, measured, settings.control_draws, settings.seed, read("about"), output)
