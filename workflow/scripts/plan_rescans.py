from job import read, save, settings

from credflow.papers.flaws.corpora.own import plan_rescans

save(plan_rescans(read("scans"), **vars(settings)))
