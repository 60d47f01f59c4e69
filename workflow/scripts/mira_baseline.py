from job import settings

from credflow.papers.credibility.trials import mira_trials, open_bench

bench = open_bench(snakemake.input.corpus)
bench.table(mira_trials(bench, **settings)).to_parquet(snakemake.output[0])
