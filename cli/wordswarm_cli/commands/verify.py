"""`wordswarm verify`: checks a saved answer against the list.

An answer is called wrong only if what is at hand shows it to be. Where the cause may as well be
another list or a missing option, that is an `InputError`, which says what to give.
"""

import json
from contextlib import suppress
from typing import Annotated

from pydantic import TypeAdapter, ValidationError
from typer import Argument

from wordswarm.base.faults import input_error
from wordswarm.base.fields import Json
from wordswarm.contract.models import Result
from wordswarm.errors import IllegalAnswerError, InputError, UnprovenError
from wordswarm.lists.early import folded_early
from wordswarm.lists.lexicon import folded
from wordswarm.lists.spelling import unspelt
from wordswarm.lists.wordlist import WordList
from wordswarm.remote.replies import AnyResult
from wordswarm.runtime.registry import search_of
from wordswarm_cli.kinds.surfaces import Checks
from wordswarm_cli.running.surface import Check
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.inputs import json_in, read_file
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import notice, print_json, say
from wordswarm_cli.terminal.progress import waiting

ANOTHER_LIST = "the result was made from another word list"
EARLY = "This holds for the words as 0.1.0 folded them, not as today."
GIVE_THE_LIST = "give that one with --wordlist, or none for the bundled list"


@command(
    "verify chain.json",
    "verify result.json --tree tree.json --proof proof.json --wordlist words.txt",
)
def verify(
    *,
    file: Annotated[str, Argument(metavar="FILE", help="A saved result, or a file beside one.")],
    checks: Checks,
    as_json: options.AsJson = False,
    words: ListChoice,
) -> None:
    """Exit 2 if something is missing that the check needs.

    A result holds its own request. Any other file takes that from the options.
    """
    data, wordlist, list_options = read_file(file), words.source().wordlist, words.fields()
    try:
        with waiting("Checking"):
            findings = _findings(file, data, dict(vars(checks)), list_options, wordlist)
    except IllegalAnswerError as error:
        if as_json:
            print_json({"valid": False, "findings": [str(error)]})
        raise
    if as_json:
        print_json({"valid": True, "findings": findings})
    else:
        say("\n".join(findings))


def _findings(
    file: str, data: bytes, checks: dict[str, Check], list_options: Json, wordlist: WordList
) -> list[str]:
    saved: object = data
    with suppress(ValueError, RecursionError):
        saved = json.loads(data)
    if isinstance(saved, dict) and "kind" in saved:
        return _of_result(saved.get("result", saved), checks, wordlist)
    for check in checks.values():
        if findings := check.other(saved, list_options, wordlist):
            return findings
    json_in(data, file)  # says why, if it is not even JSON
    raise InputError(f"{file} holds neither a result nor anything else that can be checked")


def _of_result(saved: object, checks: dict[str, Check], wordlist: WordList) -> list[str]:
    if saved is None:
        raise InputError("this job had no answer when it was saved; save it again")
    if isinstance(saved, dict) and isinstance(kind := saved.get("kind"), str):
        search_of(kind)  # says so if it is not installed
    try:
        result = TypeAdapter(AnyResult).validate_python(saved)
    except ValidationError as error:
        raise InputError(f"this is not a whole result: {input_error(error.errors())}") from error
    check, result = checks[result.kind], unspelt(result, result.request.case)
    if result.wordlist == wordlist.digest:
        return _checked(check, result, wordlist)
    for accents in (False, True):  # a migration gave some jobs their list already folded
        _, early = folded_early(dict(result.request) | {"fold_accents": accents}, wordlist)
        if result.wordlist == early.digest != folded(wordlist, result.request).digest:
            return [*check.result(result, early), EARLY]
    try:
        findings = _checked(check, result, wordlist)
    except UnprovenError as error:
        raise UnprovenError(f"{error}; {ANOTHER_LIST}, so {GIVE_THE_LIST}") from error
    except (IllegalAnswerError, InputError) as error:
        cause = error.faults[0].detail if isinstance(error, InputError) else error
        raise InputError(f"{ANOTHER_LIST}; {GIVE_THE_LIST}. With this list: {cause}") from error
    notice(f"{ANOTHER_LIST.capitalize()}. What follows holds on this one.")
    return findings


def _checked(check: Check, result: Result, wordlist: WordList) -> list[str]:
    """A result does not say if its job began under 0.1.0, which folded some lists otherwise."""
    try:
        return check.result(result, wordlist)
    except (IllegalAnswerError, InputError):
        changes, early = folded_early(dict(result.request), wordlist)
        if early.words != folded(wordlist, result.request).words:
            request = result.request.model_copy(update=changes)
            with suppress(IllegalAnswerError, InputError):
                return [*check.result(result.model_copy(update={"request": request}), early), EARLY]
        raise
