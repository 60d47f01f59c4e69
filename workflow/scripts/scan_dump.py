from job import output, settings

from credflow.papers.flaws.corpora.own import scan_dump

scan_dump(settings.part, settings.data_dir, snakemake.threads, output)
