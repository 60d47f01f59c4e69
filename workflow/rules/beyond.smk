# Reads ARTICLES[run] + "/articles.parquet"; the corpus is named articles_name(run). Its settings are
# comparison_folds, comparison_repeats and seed. Follow credibility.smk: a cached stage for every run in
# RUNS, then artifact("flaws", "beyond_the_paper", "figure", title).
