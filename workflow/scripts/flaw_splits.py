import job
import pandas as pd

from credflow.papers.flaws.results import save
from credflow.papers.flaws.splits import split_articles

save(split_articles(pd.read_parquet(snakemake.input.articles), **job.settings), snakemake.output[0])
