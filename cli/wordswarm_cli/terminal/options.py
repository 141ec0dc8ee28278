"""The options that several commands share."""

from typing import Annotated

from typer import Option

WHERE = "Where it runs"

Letters = Annotated[int | None, Option(metavar="N", help="The length of the words.")]
Seed = Annotated[int | None, Option(metavar="N", help="Makes the random choices repeatable.")]
Time = Annotated[
    str | None, Option(metavar="T", help="Seconds, or a duration such as 10m or 1h30m.")
]
Polite = Annotated[bool, Option("--polite", help="Show no word known to be rude.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON value and nothing else.")]

Url = Annotated[
    str | None, Option("--url", metavar="URL", help="Use that service.", rich_help_panel=WHERE)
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
Host = Annotated[str, Option(metavar="H", help="Any address but loopback needs WORDSWARM_TOKEN.")]
Port = Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")]
