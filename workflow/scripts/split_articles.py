from job import read, save, settings

from credflow.papers.flaws.experiment.splits import split_corpus

save(split_corpus(read("articles"), **vars(settings)))
