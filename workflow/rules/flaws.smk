# Reads ARTICLES[run] + "/articles.parquet" and "/summary.json"; the corpus is named articles_name(run).
# Follow credibility.smk: cached stages for every run in RUNS, then artifact("flaws", stem, kind, title).
# Compile the solver in one job that the fits wait for. Also write results/{run}/flaws/verdicts.csv, from
# credflow.replication.verdicts.verdict_table and credflow.figures.output.write_numbers.
