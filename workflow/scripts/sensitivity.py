from job import output, read

from credflow.papers import sensitivity
from credflow.papers.writing.artifacts import write_artifact

table = sensitivity.numbers(snakemake.params.choices, snakemake.input.verdicts)
write_artifact(sensitivity, table, sensitivity.notes(), read("about"), output)
