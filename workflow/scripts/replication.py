import job  # noqa: F401

from credflow.papers.artifacts.replication import write_replication

write_replication(snakemake.input, snakemake.output.csv)
