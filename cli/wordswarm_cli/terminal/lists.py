"""The options that choose a word list, and the words of it that may be used."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Literal

from typer import Option

from wordswarm.base.fields import Json
from wordswarm.errors import InputError
from wordswarm.lists.default import default_wordlist
from wordswarm.lists.lexicon import unmatched
from wordswarm.lists.options import ListOptions
from wordswarm.lists.reader import Reading
from wordswarm.lists.spelling import excerpt
from wordswarm.lists.wordlist import WordList
from wordswarm_cli.terminal.inputs import (
    Source,
    given,
    names_file,
    read_file,
    read_words,
    source_in,
)
from wordswarm_cli.terminal.output import notice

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
    column: Annotated[
        str | None,
        _option(metavar="NAME|N", help="The column, array or sheet with the words; or all."),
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
        return given(
            exclude=self._excluded,
            case=self.case,
            fold_accents=self.fold_accents,
            common=self.common,
        )

    def source(self) -> Source:
        """Reads the list. What its reader noticed goes to standard error."""
        if self.wordlist is not None:
            source = source_in(read_file(self.wordlist), self.wordlist, self.encoding, self.column)
        elif about_file := given(encoding=self.encoding or None, column=self.column or None):
            message = "it describes the file of --wordlist, and none is given"
            raise InputError(message, next(iter(about_file)))
        else:
            source = Source(Reading(default_wordlist()))
        if self._unmatched(source.wordlist, "keep") and (
            missing := self._unmatched(source.wordlist, self.case or "fold")
        ):
            self._say_unmatched(missing)
        return source

    @cached_property
    def _excluded(self) -> list[str] | None:
        return read_words(self.exclude)

    def _unmatched(self, wordlist: WordList, case: Literal["keep", "fold"]) -> list[str]:
        """The excluded words worth a notice. A file may well hold some that the list lacks."""
        if not (self.exclude and (words := self._excluded)):
            return []
        options = ListOptions.model_construct(
            exclude=words, case=case, fold_accents=self.fold_accents
        )
        missing = unmatched(wordlist, options)
        return [] if names_file(self.exclude) and len(missing) < len(words) else missing

    def _say_unmatched(self, missing: list[str]) -> None:
        shown = excerpt(",".join(missing))
        if names_file(self.exclude or ""):
            shown, cause = self.exclude or "", "none of its words is in the list"
        elif missing == [self.exclude]:
            cause = "there is no such file, and no such word in the list"
        else:
            cause = "there is no such word in the list"
        notice(f"--exclude {shown} matched nothing: {cause}.", "yellow")
