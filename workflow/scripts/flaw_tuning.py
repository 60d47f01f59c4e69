from job import settings

from credflow.flaws.experiment import validate_on_set
from credflow.flaws.results import load, save

splits, name = load(snakemake.input.splits), snakemake.wildcards.training_set
save(validate_on_set(splits, name, settings["tuned_strategies"]), snakemake.output[0])
