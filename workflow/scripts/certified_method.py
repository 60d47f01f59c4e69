from job import settings

from credflow.papers.credibility.certified_trials import certified_trials
from credflow.papers.credibility.trials import open_bench

bench = open_bench(snakemake.input.corpus)
bench.table(certified_trials(bench, **settings)).to_parquet(snakemake.output[0])
