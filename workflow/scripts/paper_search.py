from job import settings

from credflow.papers.credibility.grid import Grid
from credflow.papers.credibility.trials import open_bench, paper_search_trials

bench = open_bench(snakemake.input.corpus)
bench.table(paper_search_trials(bench, Grid.open(snakemake.input.grid), **settings)).to_parquet(
    snakemake.output[0]
)
