"""The options that the audit commands share. In a folder, one that is left out is as before."""

from pathlib import Path
from typing import Annotated

from typer import Option

Out = Annotated[Path, Option(metavar="DIR", help="Folder for the sheets, the labels and the results.")]
Precision = Annotated[
    float | None, Option(help="Share of the selection that must be true.", show_default="0.9")
]
Recall = Annotated[
    float | None,
    Option(help="Share of all true items that it must hold: in place of a precision, or beside one."),
]
Confidence = Annotated[
    float | None, Option(help="Least probability that the claim holds.", show_default="0.9")
]
Budget = Annotated[
    int | None, Option(min=0, help="Most labels to ask for in all. Raise it to go on.", show_default="1000")
]
Batches = Annotated[
    int | None,
    Option(min=1, help="Most sheets for each budget. Fewer select somewhat less.", show_default="10"),
]
Seed = Annotated[int | None, Option(min=0, help="Fixes the random draws.", show_default="a fresh one")]
Question = Annotated[
    str | None, Option(metavar="TEXT", help="What the labeller is to answer. Shown on the sheet.")
]
Group = Annotated[
    str | None, Option(metavar="COLUMN", help="Meet the target within every group of this column.")
]
Learn = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN",
        help="Learn the ranking from this column of text, numbers or categories. Repeatable.",
    ),
]
Embeddings = Annotated[
    str | None,
    Option(metavar="MODEL", help="Sentence-embedding model for the --learn text: a hub name or a folder."),
]
Answers = Annotated[
    Path | None,
    Option(metavar="FILE", help="Answer sheet (id or statement, label), used only for what is drawn."),
]
Complete = Annotated[
    bool, Option("--answers-complete", help="The answers list every true item, so any other is false.")
]
Known = Annotated[
    Path | None, Option(metavar="FILE", help="Labels already in hand: free, and counted as verified.")
]
LabelValues = Annotated[
    str | None,
    Option(
        metavar="TRUE,FALSE", help="Your own two labels in --answers, --known or --labeller, as in keep,drop."
    ),
]
LowIsBest = Annotated[
    bool | None,
    Option("--low-is-best/--high-is-best", help="Low scores are best, as with ranks.", show_default=False),
]
Abstain = Annotated[
    str | None,
    Option(metavar="STANCE", help="The stance that takes no side. Needed where both 0 and -1 occur."),
]
Labeller = Annotated[
    str | None, Option(metavar="COMMAND", help="A program that labels each batch, in JSON Lines.")
]
Interactive = Annotated[bool, Option("--interactive", help="Ask in the terminal instead of by sheet.")]
Browser = Annotated[bool, Option("--browser", help="Label in a local web page instead of by sheet.")]
Correct = Annotated[bool, Option("--correct", help="Let a changed label replace the stored one.")]
SameItems = Annotated[
    bool, Option("--same-items", help="The input has changed, but its ids still name the same items.")
]
Forget = Annotated[
    list[str] | None,
    Option(metavar="OPTION", help="Drop an option that the folder remembers, such as users."),
]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="OURS=YOURS", help="Your name for a column. Repeatable.")
]
Show = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN",
        help="Column to show the labeller. Repeatable.",
        show_default="all but the model's view",
    ),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="Encoding of any text file that is not Unicode, such as cp1252."),
]
Vocabulary = Annotated[
    Path | None, Option(metavar="FILE", help="Terms (kind, name, synonym) to find in raw posts (user, text).")
]
Users = Annotated[Path | None, Option(metavar="FILE", help="Table of user and features.")]
Posts = Annotated[Path | None, Option(metavar="FILE", help="Table of post and features.")]
Statements = Annotated[Path | None, Option(metavar="FILE", help="Table of statement and features.")]
Exclusive = Annotated[
    bool | None,
    Option(
        "--exclusive/--no-exclusive", help="At most one statement of a subject is true.", show_default=False
    ),
]
