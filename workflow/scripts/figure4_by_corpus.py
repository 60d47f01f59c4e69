from job import output, read, settings

from credflow.papers.credibility.artifacts import figure4
from credflow.papers.writing.artifacts import write_artifact

table = figure4.numbers(snakemake.input.tables, settings.votes)
write_artifact(figure4, table, figure4.notes(table), read("about"), output)
