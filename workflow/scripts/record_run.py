from job import output, read, settings

from credflow.papers.pipeline.provenance import write_record

write_record(vars(settings), snakemake.params.changed, snakemake.params.commit, read("about"), output)
