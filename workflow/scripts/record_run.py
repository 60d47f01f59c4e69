from job import output

from credflow.papers.provenance import write_record

corpora = dict(zip(snakemake.input, snakemake.params.corpora, strict=True))
write_record(snakemake.params.settings, snakemake.params.changed, snakemake.params.commit, corpora, output)
