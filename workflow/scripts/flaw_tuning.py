from job import settings

from credflow.papers.flaws.experiment import validate_on_set
from credflow.papers.flaws.results import load, save

splits, name = load(snakemake.input.splits), snakemake.wildcards.training_set
save(validate_on_set(splits, name, settings["tuned_strategies"]), snakemake.output[0])
