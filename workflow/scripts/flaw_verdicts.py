import job  # noqa: F401

from credflow.papers.artifacts.flaws import is_partial, load_evidence
from credflow.papers.figures.output import write_numbers
from credflow.papers.flaws.results import load, load_validation
from credflow.papers.replication.flaws import flaw_verdicts
from credflow.papers.replication.verdicts import verdict_table

inputs, corpus = snakemake.input, snakemake.params.corpus
splits, validation = load(inputs.splits), load_validation(inputs.validation)
verdicts = flaw_verdicts(splits, validation, load_evidence(splits, inputs.scores), is_partial(inputs.summary))
write_numbers(verdict_table(verdicts, "flaws", corpus, corpus == "simulated"), snakemake.output[0])
