from job import read, save, settings

from credflow.papers.flaws.corpora import CORPORA, corpus_name
from credflow.papers.pipeline.provenance import write_about

sources, arguments = settings.articles, settings.articles_source
if CORPORA.file(sources[0]):
    reader = CORPORA.load(sources[0])
    articles = CORPORA.call(reader, **arguments, threads=snakemake.threads)
else:
    reader = CORPORA.load("own")
    del arguments["scale"]
    articles = reader["read"](sources, read("scans"), read("rescans"), **arguments)
save(articles)
write_about(snakemake.output.about, "flaws", corpus_name(sources), reader, articles.summary, articles.files)
