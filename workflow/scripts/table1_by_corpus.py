from job import output, read

from credflow.papers.credibility.artifacts import table1_by_corpus
from credflow.papers.writing.artifacts import write_artifact

table = table1_by_corpus.numbers(snakemake.input.tables)
write_artifact(table1_by_corpus, table, table1_by_corpus.notes(table), read("about"), output)
