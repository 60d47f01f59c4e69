from job import output, read

from credflow.papers import sweep
from credflow.papers.writing.artifacts import write_artifact, write_numbers

points = snakemake.params.points
write_numbers(sweep.verdicts(points, snakemake.input.verdicts), snakemake.output.verdicts)
tables = dict(
    zip([path for point in points for path in point["tables"]], snakemake.input.tables, strict=True)
)
write_artifact(sweep, sweep.numbers(points, tables), [sweep.NOTE], read("about"), output)
