import job  # noqa: F401

from credflow.papers.credibility.findings import precision_by_feature
from credflow.papers.credibility.trials import open_bench

precision_by_feature(open_bench(snakemake.input.corpus)).to_parquet(snakemake.output[0])
