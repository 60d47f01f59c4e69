from job import output

from credflow.papers.sweep import write_sweep

tables = [path for path in snakemake.input if path.endswith(".csv")]
write_sweep(snakemake.params.points, tables, output)
