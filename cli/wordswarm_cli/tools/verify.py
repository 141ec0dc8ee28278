"""`wordswarm verify`: checks a saved answer against the list, with no search."""

from contextlib import suppress
from typing import Annotated

from pydantic import TypeAdapter, ValidationError
from typer import Argument, Typer

from wordswarm.errors import IllegalAnswerError, InputError
from wordswarm.faults import input_error
from wordswarm.lists.lexicon import folded
from wordswarm.lists.spelling import unspelt
from wordswarm.lists.wordlist import WordList
from wordswarm.models import Result
from wordswarm.service import AnyResult
from wordswarm_cli.commands import command
from wordswarm_cli.solving.surface import Check
from wordswarm_cli.solving.table import Checks
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.inputs import read_json
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import notice, print_json, say

app = Typer(add_completion=False)


@command(app, "verify chain.json", "verify strategy.json --wordlist words.txt")
def verify(
    *,
    file: Annotated[str, Argument(metavar="FILE", help="A saved result, or a file beside one.")],
    checks: Checks,
    as_json: options.AsJson = False,
    words: ListChoice,
) -> None:
    """A result holds its own request. Any other file takes that from the options."""
    try:
        findings = _findings(file, checks, words)
    except IllegalAnswerError as error:
        if as_json:
            print_json({"valid": False, "findings": [str(error)]})
        raise
    if as_json:
        print_json({"valid": True, "findings": findings})
    else:
        say("\n".join(findings))


def _findings(file: str, checks: Checks, words: ListChoice) -> list[str]:
    saved, wordlist = read_json(file), words.source().wordlist
    by_kind: dict[str, Check] = vars(checks)
    if not (isinstance(saved, dict) and "kind" in saved):
        list_options = words.fields()
        for check in by_kind.values():
            if findings := check.other(saved, list_options, wordlist):
                return findings
        raise InputError(f"{file} holds neither a result nor anything else that can be checked")
    try:
        result = TypeAdapter(AnyResult).validate_python(saved.get("result", saved))
    except ValidationError as error:
        raise InputError(f"this is not a whole result: {input_error(error.errors())}") from error
    if result.wordlist != wordlist.digest:
        notice("The result was made from another word list than this one; see --wordlist.")
    return _checked(by_kind[result.kind], unspelt(result, result.request.case), wordlist)


def _checked(check: Check, result: Result, wordlist: WordList) -> list[str]:
    """A result does not say if its job began under 0.1.0, which folded some lists otherwise."""
    try:
        return check.result(result, wordlist)
    except (IllegalAnswerError, InputError):
        early = result.request.model_copy(update={"early_folding": True})
        if folded(wordlist, early).words != folded(wordlist, result.request).words:
            with suppress(IllegalAnswerError, InputError):
                findings = check.result(result.model_copy(update={"request": early}), wordlist)
                return [*findings, "This holds for the words as 0.1.0 folded them, not as today."]
        raise
