"""The options that choose a word list, and the words of it that may be used."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from typer import Option

from wordswarm.errors import InputError
from wordswarm.lists.default import default_wordlist
from wordswarm.lists.reader import Reading
from wordswarm.models import Json
from wordswarm_cli.terminal.inputs import Source, given, read_file, read_words, source_in

_option = partial(Option, rich_help_panel="Word list")


@dataclass(frozen=True)
class ListChoice:
    wordlist: Annotated[
        str | None,
        _option(
            metavar="FILE",
            help="The word list; - is standard input.",
            show_default="the bundled English list",
        ),
    ] = None
    encoding: Annotated[
        str | None, _option(metavar="NAME", help="If not UTF-8, UTF-16 or Windows-1252.")
    ] = None
    exclude: Annotated[
        str | None, _option(metavar="WORDS", help="Words that may not be used: a file, or a,b,c.")
    ] = None
    case: Annotated[
        Literal["keep", "fold"] | None,
        _option(help="Whether ABC differs from abc.", show_default="fold, but keep for ladders"),
    ] = None
    fold_accents: Annotated[bool, _option("--fold-accents", help="Read é as e.")] = False
    common: Annotated[int | None, _option(metavar="N", help="Use the N commonest words alone.")] = (
        None
    )

    def fields(self) -> Json:
        """Those of `ListOptions`."""
        exclude = read_words(self.exclude)
        return given(
            exclude=exclude, case=self.case, fold_accents=self.fold_accents, common=self.common
        )

    def source(self) -> Source:
        """Reads the list. What its reader noticed goes to standard error."""
        if self.wordlist is not None:
            return source_in(read_file(self.wordlist), self.wordlist, self.encoding)
        if self.encoding:
            raise InputError("it describes the file of --wordlist, and none is given", "encoding")
        return Source(Reading(default_wordlist()))
