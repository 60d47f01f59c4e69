import job  # noqa: F401

from credflow.artifacts.sweep import write_sweep

write_sweep(snakemake.params.combinations, snakemake.output.csv)
