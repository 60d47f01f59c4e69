from job import read, save, settings

from credflow.papers.flaws.comparison import validate_learners
from credflow.papers.flaws.methods import METHODS

learners = METHODS.call(METHODS.load(settings.part))
repetitions = settings.comparison_folds, settings.comparison_repeats
save(validate_learners(read("articles"), learners, settings.flaws, *repetitions, settings.seed))
