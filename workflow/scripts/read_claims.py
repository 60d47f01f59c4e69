from pathlib import Path

from job import settings

from credflow.papers.credibility.corpora import load_corpus
from credflow.papers.credibility.corpora.corpus import save_corpus
from credflow.papers.provenance import write_summary

corpus = load_corpus(*settings.pop("claims"), **settings)
save_corpus(corpus, Path(snakemake.output.corpus))
counts = {"mentions": len(corpus.mentions), "labels": len(corpus.labels)}
write_summary(counts, corpus.files, snakemake.output.summary)
