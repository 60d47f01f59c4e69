from job import output, read, settings

from credflow.papers.flaws.claims.catalogue import CLAIMS
from credflow.papers.flaws.claims.rules import describe_setup
from credflow.papers.flaws.experiment.best_cells import compare_choices
from credflow.papers.flaws.experiment.evidence import gather_both
from credflow.papers.flaws.published import printed_tables
from credflow.papers.replication import write_verdicts

splits, about, gammas, costs = read("splits"), read("about"), settings.gammas, settings.costs
evidence = gather_both(splits, settings.flaws, read("rbf"), read("linear"))
measured = {
    "splits": splits,
    "evidence": evidence,
    "choices": compare_choices(evidence, gammas, costs),
    "setup": describe_setup(evidence, settings.untagged_ratio, gammas, costs, about["summary"]["partial"]),
    "slides": printed_tables(),
    "gammas": gammas,
    "costs": costs,
}
write_verdicts(CLAIMS, measured, settings.control_draws, settings.seed, about, output)
