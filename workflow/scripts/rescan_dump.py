from job import output, read, settings

from credflow.papers.flaws.corpora.own import rescan_dump

rescan_dump(settings.part, read("plan"), settings.data_dir, snakemake.threads, output)
