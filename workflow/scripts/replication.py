from job import output

from credflow.papers.replication import write_replication

write_replication(snakemake.input, snakemake.params.simulated, output)
