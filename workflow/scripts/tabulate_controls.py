from job import output, read

from credflow.papers import controls
from credflow.papers.writing.artifacts import write_artifact

table = controls.numbers(snakemake.input.controls)
write_artifact(controls, table, controls.notes(table), read("about"), output)
