from job import read, save, settings

from credflow.papers.flaws.experiment.splits import Sizes, split_articles

articles = read("articles")
positives = round(settings.training_positives * articles.scale)
sizes = Sizes(positives, settings.untagged_ratio, settings.test_positives, settings.outer_folds)
save(split_articles(articles.table, sizes, settings.seed, settings.scaling))
