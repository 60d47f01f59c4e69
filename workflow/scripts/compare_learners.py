from job import read, save, settings

from credflow.papers.flaws.comparison import cross_validate
from credflow.papers.flaws.methods import METHODS

articles, learners = read("articles"), METHODS.call(METHODS.load(settings.part))
repetitions = settings.comparison_folds, settings.comparison_repeats
save(cross_validate(articles.table, learners, settings.flaws, *repetitions, settings.seed, articles.scale))
