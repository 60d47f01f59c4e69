from job import output, read, settings

from credflow.papers.credibility.claims.catalogue import CLAIMS
from credflow.papers.credibility.experiment.feature_bins import count_by_feature
from credflow.papers.credibility.experiment.outputs import final_outputs, search_progress
from credflow.papers.credibility.experiment.trials import combine
from credflow.papers.credibility.published import table1_sizes
from credflow.papers.replication import write_verdicts

trials = combine(read("runs"))
measured = {
    "outputs": final_outputs(trials),
    "progress": search_progress(trials),
    "diagnosis": read("diagnosis"),
    "bins": count_by_feature(read("labelled")),
    "published_sizes": table1_sizes(),
    "sample_size": settings.sample_size,
}
write_verdicts(CLAIMS, measured, settings.control_draws, settings.seed, read("about"), output)
