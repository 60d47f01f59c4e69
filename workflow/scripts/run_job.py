from job import output

from credflow.papers.steps import run_steps

run_steps(snakemake.params.steps, dict(snakemake.input.items()), output, snakemake.threads)
