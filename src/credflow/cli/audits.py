"""`credflow certify`, `extract`, `threshold`, `estimate` and `plan`. Each hands its options on by name."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from credflow.cli import options


def certify(
    table: Annotated[
        Path, Argument(metavar="ITEMS", help="Table with a column id, and score or the --learn columns.")
    ],
    out: options.Out,
    precision: options.Precision = None,
    recall: options.Recall = None,
    confidence: options.Confidence = None,
    budget: options.Budget = None,
    batches: options.Batches = None,
    seed: options.Seed = None,
    question: options.Question = None,
    group: options.Group = None,
    learn: options.Learn = None,
    embeddings: options.Embeddings = None,
    low_is_best: options.LowIsBest = None,
    answers: options.Answers = None,
    complete: options.Complete = False,
    known: options.Known = None,
    label_values: options.LabelValues = None,
    labeller: options.Labeller = None,
    interactive: options.Interactive = False,
    browser: options.Browser = False,
    correct: options.Correct = False,
    same_items: options.SameItems = False,
    forget: options.Forget = None,
    column: options.Columns = None,
    show: options.Show = None,
    encoding: options.Encoding = None,
) -> None:
    """Select by any model's scores, or by a learned ranking, with a guaranteed precision or recall.

    When it needs labels it writes DIR/to_label.csv and exits with status 3. Fill in the label column and run
    the same command again, until it writes DIR/selected.csv and DIR/certificate.json.

    \b
    Example:
      credflow certify examples/scores.csv --budget 200 --out audit
    """
    given = dict(locals())
    from credflow.cli.running import run_audit

    run_audit("certify", given)


def extract(
    table: Annotated[
        Path,
        Argument(
            metavar="MENTIONS",
            help="Table with statement, or subject and value, and optionally user, post, stance, text.",
        ),
    ],
    out: options.Out,
    precision: options.Precision = None,
    recall: options.Recall = None,
    confidence: options.Confidence = None,
    budget: options.Budget = None,
    batches: options.Batches = None,
    seed: options.Seed = None,
    question: options.Question = None,
    group: options.Group = None,
    learn: options.Learn = None,
    embeddings: options.Embeddings = None,
    answers: options.Answers = None,
    complete: options.Complete = False,
    known: options.Known = None,
    label_values: options.LabelValues = None,
    labeller: options.Labeller = None,
    interactive: options.Interactive = False,
    browser: options.Browser = False,
    correct: options.Correct = False,
    same_items: options.SameItems = False,
    forget: options.Forget = None,
    exclusive: options.Exclusive = None,
    abstain: options.Abstain = None,
    vocabulary: options.Vocabulary = None,
    users: options.Users = None,
    posts: options.Posts = None,
    statements: options.Statements = None,
    column: options.Columns = None,
    show: options.Show = None,
    encoding: options.Encoding = None,
) -> None:
    """Learn whom to trust, and select statements with a guaranteed precision or recall.

    When it needs labels it writes DIR/to_label.csv and exits with status 3. Fill in the label column and run
    the same command again, until it writes DIR/selected.csv and DIR/certificate.json. With --budget 0 it writes
    the ranking alone, as DIR/scores.csv.

    \b
    Examples:
      credflow extract examples/mentions.csv --budget 200 --out audit
      credflow extract examples/posts.csv --vocabulary examples/vocabulary.csv --out forum
    """
    given = dict(locals())
    from credflow.cli.running import run_audit

    run_audit("extract", given)


def threshold(
    table: Annotated[Path, Argument(metavar="SCORES", help="Table with the columns id and score.")],
    out: options.Out,
    precision: options.Precision = None,
    recall: options.Recall = None,
    confidence: options.Confidence = None,
    budget: options.Budget = None,
    batches: options.Batches = None,
    seed: options.Seed = None,
    question: options.Question = None,
    low_is_best: options.LowIsBest = None,
    answers: options.Answers = None,
    complete: options.Complete = False,
    known: options.Known = None,
    label_values: options.LabelValues = None,
    labeller: options.Labeller = None,
    interactive: options.Interactive = False,
    browser: options.Browser = False,
    correct: options.Correct = False,
    same_items: options.SameItems = False,
    forget: options.Forget = None,
    column: options.Columns = None,
    show: options.Show = None,
    encoding: options.Encoding = None,
) -> None:
    """Find a score cut-off with a guaranteed precision or recall on future items from the same source.

    It asks for labels as certify does, and writes the cut-off to DIR/certificate.json.

    \b
    Example:
      credflow threshold examples/scores.csv --precision 0.9 --budget 200 --out cutoff
    """
    given = dict(locals())
    from credflow.cli.running import run_audit

    run_audit("threshold", given)


def estimate(
    table: Annotated[Path, Argument(metavar="ITEMS", help="Table with a column id or statement.")],
    out: options.Out,
    confidence: options.Confidence = None,
    budget: options.Budget = None,
    batches: options.Batches = None,
    seed: options.Seed = None,
    question: options.Question = None,
    answers: options.Answers = None,
    complete: options.Complete = False,
    known: options.Known = None,
    label_values: options.LabelValues = None,
    labeller: options.Labeller = None,
    interactive: options.Interactive = False,
    browser: options.Browser = False,
    correct: options.Correct = False,
    same_items: options.SameItems = False,
    forget: options.Forget = None,
    column: options.Columns = None,
    show: options.Show = None,
    encoding: options.Encoding = None,
) -> None:
    """Give an exact interval for the precision of a set that you already have.

    It asks for labels as certify does, and writes DIR/certificate.json.

    \b
    Example:
      credflow estimate examples/scores.csv --budget 100 --out estimate
    """
    given = dict(locals())
    from credflow.cli.running import run_audit

    run_audit("estimate", given)


def plan(
    table: Annotated[
        Path | None, Argument(metavar="[INPUT]", help="A table of scores or mentions, or an audit's folder.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR", help="Folder for plan.csv and plan.png. An audit there is planned from its labels."
        ),
    ] = None,
    precision: options.Precision = None,
    recall: options.Recall = None,
    confidence: options.Confidence = None,
    budget: Annotated[
        list[int] | None, Option(min=1, help="A total budget to add to the table. Repeatable.")
    ] = None,
    group: options.Group = None,
    learn: options.Learn = None,
    embeddings: options.Embeddings = None,
    low_is_best: options.LowIsBest = None,
    exclusive: options.Exclusive = None,
    abstain: options.Abstain = None,
    vocabulary: options.Vocabulary = None,
    users: options.Users = None,
    posts: options.Posts = None,
    statements: options.Statements = None,
    column: options.Columns = None,
    encoding: options.Encoding = None,
    same_items: options.SameItems = False,
) -> None:
    """Forecast what further labels would return. It asks for none, and costs no risk.

    \b
    Examples:
      credflow plan examples/scores.csv --out audit
      credflow plan audit
    """
    given = dict(locals())
    from credflow.cli.planning import run_plan

    run_plan(given)
