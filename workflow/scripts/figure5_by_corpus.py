from job import output, read

from credflow.papers.credibility.artifacts import figure5
from credflow.papers.writing.artifacts import write_artifact

table = figure5.numbers(snakemake.input.tables)
write_artifact(figure5, table, figure5.notes(table), read("about"), output)
