from job import output

from credflow.papers.provenance import write_record

corpora = dict(zip(snakemake.params.corpora, snakemake.input, strict=True))
write_record(snakemake.params.settings, snakemake.params.commit, corpora, output)
