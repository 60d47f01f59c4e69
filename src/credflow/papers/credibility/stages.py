"""The credibility paper's experiment. A parameter with one of these names gets that stage's result."""

from credflow.papers.registry import Registry
from credflow.papers.stage import Paper, Stage

CORPORA = Registry("credflow.papers.credibility.corpora", "load")
METHODS = Registry("credflow.papers.credibility.methods", "select")

STAGES = {
    "labelled": Stage("task:label_graph", "read_claims", mem_mb=4000, runtime=60),
    "task": Stage("task:hide_labels"),
    "grid": Stage("grid:compute_grid", "gibbs_grid", "npz", threads=4, mem_mb=4000, runtime=60),
    "factor_graph": Stage("grid:build_factor_graph"),
    "convergence": Stage("grid:check_convergence"),
    "printed": Stage("printed:returned_as_printed"),
    "diagnosis": Stage("diagnose:diagnose", "diagnose_model", mem_mb=4000, runtime=30),
    "searcher": Stage("estimator:make_searcher"),
    "runs": Stage(
        "trials:score", "run_method", "parquet", each=("method", "methods"), mem_mb=3000, runtime=60
    ),
    "trials": Stage("trials:combine"),
    # The paper's figures do not wait for our method.
    "peer_runs": Stage("trials:score", each=("method", "peer_methods"), part_of="runs"),
    "peer_trials": Stage("trials:combine_peers"),
    "outputs": Stage("outputs:final_outputs"),
    "progress": Stage("outputs:search_progress"),
    "published_sizes": Stage("published:table1_sizes"),
    "bins": Stage("feature_bins:count_by_feature"),
}

CREDIBILITY = Paper(
    name="credibility",
    title="1. Credibility guarantee",
    stages=STAGES,
    methods=METHODS,
    corpora=CORPORA,
    corpus_setting="claims",
    corpus_stage="labelled",
    own_files="*",
    folder_per_corpus=True,
)
