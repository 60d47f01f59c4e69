import json
from pathlib import Path

import job  # noqa: F401
import pandas as pd

from credflow.papers.credibility.summaries import read_trials
from credflow.papers.figures.output import write_numbers
from credflow.papers.replication.credibility import credibility_verdicts
from credflow.papers.replication.verdicts import verdict_table

inputs, corpus = snakemake.input, snakemake.wildcards.corpus
findings = json.loads(Path(inputs.printed).read_text())
verdicts = credibility_verdicts(read_trials(inputs.trials), pd.read_parquet(inputs.bins), findings)
write_numbers(verdict_table(verdicts, "credibility", corpus, corpus == "simulated"), snakemake.output[0])
