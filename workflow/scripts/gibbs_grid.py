from job import settings

from credflow.claims.factor_graph import FactorGraph
from credflow.papers.credibility.grid import check_convergence, compute_grid
from credflow.papers.credibility.trials import open_bench

bench = open_bench(snakemake.input.corpus)
model = FactorGraph(bench.graph, settings.pop("consistency"))
compute_grid(model, bench.candidates, **settings, threads=snakemake.threads).save(snakemake.output.grid)
check_convergence(model, **settings).to_csv(snakemake.output.convergence, index=False)
