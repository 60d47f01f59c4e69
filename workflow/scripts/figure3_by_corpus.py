from job import output, read

from credflow.papers.credibility.artifacts import figure3
from credflow.papers.writing.artifacts import write_artifact

table = figure3.numbers(snakemake.input.tables)
write_artifact(figure3, table, figure3.notes(table), read("about"), output)
