from job import output, read

from credflow.papers import replication
from credflow.papers.writing.artifacts import write_artifact

table = replication.numbers(snakemake.input.verdicts)
write_artifact(replication, table, replication.notes(table), read("about"), output)
