"""The options that several commands share."""

from typing import Annotated, Literal

from typer import Option

LIST = "Word list"
WHERE = "Where it runs"

Wordlist = Annotated[
    str | None,
    Option(
        metavar="FILE",
        help="The word list; - is standard input.",
        show_default="the bundled English list",
        rich_help_panel=LIST,
    ),
]
Encoding = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The list's encoding, if not UTF-8, UTF-16 or Windows-1252.",
        rich_help_panel=LIST,
    ),
]
Exclude = Annotated[
    str | None,
    Option(
        metavar="WORDS",
        help="Words that may not be used: a file, or words joined by commas.",
        rich_help_panel=LIST,
    ),
]
Case = Annotated[
    Literal["keep", "fold"] | None,
    Option(
        help="Whether ABC differs from abc.",
        show_default="fold, but keep for ladders",
        rich_help_panel=LIST,
    ),
]
FoldAccents = Annotated[bool, Option("--fold-accents", help="Read é as e.", rich_help_panel=LIST)]
Common = Annotated[
    int | None,
    Option(metavar="N", help="Use the N commonest words alone.", rich_help_panel=LIST),
]

Letters = Annotated[int | None, Option(metavar="N", help="The length of the words.")]
Seed = Annotated[int | None, Option(metavar="N", help="Makes the random choices repeatable.")]
Time = Annotated[str | None, Option(metavar="T", help="Seconds, or a duration such as 10m or 48h.")]
Board = Annotated[str | None, Option(metavar="_a__", help="The letters shown so far.")]
Missed = Annotated[str | None, Option(metavar="xyz", help="The letters guessed in vain so far.")]
Tree = Annotated[str | None, Option(metavar="FILE", help="Save the hangman strategy as JSON.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON value and nothing else.")]

Url = Annotated[
    str | None, Option("--url", metavar="URL", help="Use that service.", rich_help_panel=WHERE)
]
Local = Annotated[
    bool,
    Option("--local", help="Solve in this process, with no queue.", rich_help_panel=WHERE),
]
Detach = Annotated[
    bool,
    Option(
        "--detach",
        help="Print the job's id and return. Needs a running service.",
        rich_help_panel=WHERE,
    ),
]
Label = Annotated[
    str | None, Option(metavar="TEXT", help="A name for the job.", rich_help_panel=WHERE)
]
Workers = Annotated[
    int | None,
    Option(
        metavar="N",
        min=1,
        max=1024,
        help="How many workers to start on this machine.",
        show_default="one a core",
        rich_help_panel=WHERE,
    ),
]


def examples(*commands: str) -> str:
    """A command's closing help."""
    return "\n\n".join(["Examples:", *(f"wordswarm {command}" for command in commands)])
