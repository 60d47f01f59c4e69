import job  # noqa: F401

from credflow.papers.flaws.experiment import score_on_set
from credflow.papers.flaws.results import load, load_validation, save

splits, name = load(snakemake.input.splits), snakemake.wildcards.training_set
gammas = 2.0 ** load_validation(snakemake.input.validation).chosen_log2_gammas()
save(score_on_set(splits, name, gammas), snakemake.output[0])
