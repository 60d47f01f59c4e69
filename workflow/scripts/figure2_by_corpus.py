from job import output, read

from credflow.papers.credibility.artifacts import figure2
from credflow.papers.writing.artifacts import write_artifact

table = figure2.numbers(snakemake.input.tables)
write_artifact(figure2, table, figure2.notes(), read("about"), output)
