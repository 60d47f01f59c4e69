import job  # noqa: F401

from credflow.papers.artifacts.sweep import write_sweep

write_sweep(snakemake.params.combinations, snakemake.output.csv)
