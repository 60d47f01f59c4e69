from job import save, settings

from credflow.papers.credibility.corpora import CORPORA, read_corpus
from credflow.papers.credibility.task import label_graph
from credflow.papers.pipeline.provenance import write_about

corpus, reader = read_corpus(**settings.claims_source)
save(label_graph(corpus))
name = CORPORA.short_name(settings.claims_source["source"])
sizes = {"mentions": len(corpus.mentions), "labels": len(corpus.labels)}
write_about(snakemake.output.about, "credibility", name, reader, sizes, corpus.files)
