from job import settings

from credflow.papers.flaws.corpora import load_articles
from credflow.papers.provenance import write_summary

table, summary, files = load_articles(**settings, workers=snakemake.threads)
table.to_parquet(snakemake.output.table, index=False)
write_summary(summary, files, snakemake.output.summary)
