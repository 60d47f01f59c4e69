from job import settings

from credflow.papers.flaws.comparison import standard_comparison

standard_comparison(snakemake.input.articles, **settings, workers=snakemake.threads).to_parquet(
    snakemake.output[0]
)
