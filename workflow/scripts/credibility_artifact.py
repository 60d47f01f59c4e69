from job import settings

from credflow.papers.artifacts.credibility import write_artifact

inputs = dict(snakemake.input.items())
write_artifact(snakemake.params.stem, inputs, settings, snakemake.wildcards.corpus, snakemake.output.csv)
