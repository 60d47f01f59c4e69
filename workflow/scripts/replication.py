import job  # noqa: F401

from credflow.replication.summary import write_replication

write_replication(snakemake.input, snakemake.output.csv)
