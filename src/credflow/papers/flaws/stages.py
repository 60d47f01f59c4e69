"""The flaw paper's experiment. A parameter with one of these names gets that stage's result."""

from credflow.papers.registry import Registry
from credflow.papers.stage import Paper, Stage

CORPORA = Registry("credflow.papers.flaws.corpora", "load")
METHODS = Registry("credflow.papers.flaws.methods", "learners")

STAGES = {
    # Only a user's own corpus needs the first three. The sizes suit the whole English Wikipedia.
    "scans": Stage(
        "corpora.own:scan_dump", "scan_dump", "scan", each=("dump", "dumps"), threads=4, runtime=240
    ),
    "scan_plan": Stage("corpora.own:plan_rescans", "plan_rescans", mem_mb=8000, runtime=60),
    "rescans": Stage(
        "corpora.own:rescan_dump", "rescan_dump", "scan", each=("dump", "dumps"), threads=2, runtime=120
    ),
    "articles": Stage("corpora.corpus:with_checksums", "read_articles", threads=8, mem_mb=8000, runtime=120),
    "partial_wiki": Stage("corpora.corpus:is_partial"),
    # The fits wait for this, or each would compile the solver for itself.
    "solver": Stage("training:compile_solver", "compile_solver"),
    "splits": Stage("splits:split_corpus", "split_articles"),
    "rbf_fits": Stage(
        "experiment:fit_rbf",
        "fit_rbf",
        each=("flaw", "rbf_flaws"),
        after=["solver"],
        mem_mb=1500,
        runtime=240,
    ),
    "linear_fits": Stage("experiment:fit_linear", "fit_linear", after=["solver"], mem_mb=1500, runtime=30),
    "smaller_fits": Stage(
        "curve:fit_smaller", "fit_learning_curve", after=["solver"], mem_mb=1500, runtime=60
    ),
    # A table of one kernel waits for no fit of the other.
    "rbf_evidence": Stage("evidence:gather_rbf"),
    "linear_evidence": Stage("evidence:gather_linear"),
    "evidence": Stage("evidence:gather_both"),
    "corpus_notes": Stage("summaries:describe_corpus"),
    "gamma_note": Stage("summaries:describe_tuning"),
    "choices": Stage("choices:compare_choices"),
    "setup": Stage("rules:describe_setup"),
    "slides": Stage("published:printed_tables"),
    "outcomes": Stage(
        "comparison:validate_learners",
        "compare_learners",
        each=("method", "learners"),
        after=["solver"],
        runtime=30,
    ),
}

FLAWS = Paper(
    name="flaws",
    title="2. Wikipedia flaws",
    stages=STAGES,
    methods=METHODS,
    corpora=CORPORA,
    corpus_setting="articles",
    corpus_stage="articles",
    own_files="**/*",
    folder_per_corpus=False,
)
