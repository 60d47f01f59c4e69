"""`credflow certify` and `credflow extract`: their options."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Out = Annotated[Path, Option(metavar="DIR", help="Folder for the sheets, the labels and the results.")]
Precision = Annotated[float, Option(help="Share of the selection that must be true.")]
Confidence = Annotated[float, Option(help="Least probability that it is.")]
Budget = Annotated[int, Option(min=0, help="Most labels to ask for.")]
Seed = Annotated[int, Option(min=0, help="Fixes the random draws.")]
Answers = Annotated[
    Path | None,
    Option(metavar="FILE", help="Answer sheet (id or statement, label), used only for what is drawn."),
]
Known = Annotated[
    Path | None, Option(metavar="FILE", help="Labels already in hand: free, and counted as verified.")
]
Interactive = Annotated[bool, Option("--interactive", help="Ask in the terminal instead of by sheet.")]
Correct = Annotated[bool, Option("--correct", help="Let a changed label replace the stored one.")]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="OURS=YOURS", help="Your name for a column. Repeatable.")
]
Show = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN", help="Column to show the labeller. Repeatable.", show_default="those with words"
    ),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="Encoding of the text files, such as cp1250.", show_default="detected"),
]


def certify(
    scores: Annotated[Path, Argument(metavar="SCORES", help="Table with columns id and score.")],
    out: Out,
    precision: Precision = 0.9,
    confidence: Confidence = 0.9,
    budget: Budget = 1000,
    seed: Seed = 0,
    answers: Answers = None,
    known: Known = None,
    interactive: Interactive = False,
    correct: Correct = False,
    column: Columns = None,
    show: Show = None,
    encoding: Encoding = None,
) -> None:
    """Select from any model's scores, with a guaranteed precision.

    When it needs labels it writes DIR/to_label.csv and exits with status 3. Fill in the label column and run
    the same command again, until it writes DIR/selected.csv and DIR/certificate.json.

    \b
    Example:
      credflow certify examples/scores.csv --budget 200 --out audit
    """
    from credflow.cli.terminal import parse_columns, prompt_for_label, run_audit
    from credflow.labelling.attempts import Settings
    from credflow.labelling.loop import Sources
    from credflow.labelling.tasks import Reading, scores_task

    reading = Reading(parse_columns(column, ["id", "score", "label"]), encoding, show or ())
    run_audit(
        lambda: scores_task(scores, reading),
        out,
        Settings("certify", precision, confidence, budget, seed),
        reading,
        Sources(answers, known, prompt_for_label if interactive else None, correct),
    )


def extract(
    mentions: Annotated[
        Path,
        Argument(
            metavar="MENTIONS",
            help="Table with columns user and statement, and optionally post, subject and text.",
        ),
    ],
    out: Out,
    precision: Precision = 0.9,
    confidence: Confidence = 0.9,
    budget: Budget = 1000,
    seed: Seed = 0,
    answers: Answers = None,
    known: Known = None,
    interactive: Interactive = False,
    correct: Correct = False,
    vocabulary: Annotated[
        Path | None,
        Option(metavar="FILE", help="Terms (kind, name, synonym) to find in raw posts (user, text)."),
    ] = None,
    users: Annotated[Path | None, Option(metavar="FILE", help="Table of user and numeric features.")] = None,
    posts: Annotated[Path | None, Option(metavar="FILE", help="Table of post and numeric features.")] = None,
    column: Columns = None,
    show: Show = None,
    encoding: Encoding = None,
) -> None:
    """Learn whom to trust, and select statements with a guaranteed precision.

    When it needs labels it writes DIR/to_label.csv and exits with status 3. Fill in the label column and run
    the same command again, until it writes DIR/selected.csv, DIR/trust.csv and DIR/certificate.json.

    \b
    Examples:
      credflow extract examples/mentions.csv --budget 200 --out audit
      credflow extract examples/posts.csv --vocabulary examples/vocabulary.csv --out forum
    """
    from credflow.cli.terminal import parse_columns, prompt_for_label, run_audit
    from credflow.labelling.attempts import Settings
    from credflow.labelling.loop import Sources
    from credflow.labelling.tasks import Reading, mentions_task

    ours = ["user", "statement", "post", "subject", "text", "label", "kind", "name", "synonym"]
    reading = Reading(parse_columns(column, ours), encoding, show or ())
    run_audit(
        lambda: mentions_task(mentions, reading, vocabulary, users, posts),
        out,
        Settings("extract", precision, confidence, budget, seed),
        reading,
        Sources(answers, known, prompt_for_label if interactive else None, correct),
    )
