from job import settings

from credflow.papers.artifacts.comparison import write_comparison

write_comparison(
    snakemake.input.comparison,
    snakemake.input.summary,
    snakemake.params.corpus,
    settings["comparison_folds"],
    settings["comparison_repeats"],
    snakemake.output.csv,
)
