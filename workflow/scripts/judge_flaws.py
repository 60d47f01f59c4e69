from job import output, read, settings

from credflow.papers.flaws.claims.catalogue import CLAIMS
from credflow.papers.flaws.experiment.evidence import gather
from credflow.papers.replication import write_verdicts

evidence = gather(read("splits"), settings.flaws, *read("rbf"), read("linear"))
write_verdicts(CLAIMS, evidence, settings.control_draws, settings.seed, read("about"), output)
