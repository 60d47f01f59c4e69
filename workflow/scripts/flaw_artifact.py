from job import settings

from credflow.papers.artifacts.flaws import write_artifact

inputs = dict(snakemake.input.items())
write_artifact(snakemake.params.stem, inputs, settings, snakemake.params.corpus, snakemake.output.csv)
