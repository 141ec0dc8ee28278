"""`wordswarm verify`: checks a saved result or strategy against the list, with no search."""

import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from wordswarm.errors import IllegalAnswerError, InputError
from wordswarm_cli import options

if TYPE_CHECKING:
    from wordswarm.hangman.models import HangmanResult
    from wordswarm.lists.wordlist import WordList

NO_LOWER_BOUND = "Not checked: the lower bound. A tree proves the upper bound alone."


def verify(
    file: Annotated[str, Argument(metavar="FILE", help="Saved by --json or --tree.")],
    tree: Annotated[
        str | None, Option(metavar="FILE", help="The strategy behind a hangman result.")
    ] = None,
    letters: options.Letters = None,
    board: options.Board = None,
    missed: options.Missed = None,
    as_json: options.AsJson = False,
    wordlist: options.Wordlist = None,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    case: options.Case = None,
    fold_accents: options.FoldAccents = False,
    common: options.Common = None,
) -> None:
    """Check a saved result or strategy tree against the list. Exit 1 if it is wrong.

    A result holds its own request. A bare tree takes its position from the options.
    """
    from wordswarm_cli.inputs import given, list_options, read_source
    from wordswarm_cli.output import print_json, say

    saved, words = _read_json(file), read_source(wordlist, encoding).wordlist
    try:
        if isinstance(saved, dict) and "kind" in saved:
            findings = _check_result(saved.get("result", saved), words, tree)
        elif isinstance(saved, str) or (isinstance(saved, dict) and "then" in saved):
            fields = given(letters=letters, board=board, missed=missed)
            fields |= list_options(exclude, case, fold_accents, common)
            findings = _check_tree(saved, fields, words)
        else:
            raise InputError(f"{file} holds neither a result nor a strategy tree")
    except IllegalAnswerError as error:
        if as_json:
            print_json({"valid": False, "findings": [str(error)]})
        raise
    if as_json:
        print_json({"valid": True, "findings": findings})
    else:
        say("\n".join(findings))


def _read_json(name: str) -> Any:
    from wordswarm_cli.inputs import read_file

    data = read_file(name)
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not the JSON that --json or --tree saves: {error}") from error


def _check_result(saved: object, wordlist: "WordList", tree: str | None) -> list[str]:
    from pydantic import TypeAdapter, ValidationError

    from wordswarm.chain.verify import verify_chain
    from wordswarm.ladder.verify import verify_ladder
    from wordswarm.models import input_error
    from wordswarm.service import AnyResult
    from wordswarm_cli.output import notice

    try:
        result: AnyResult = TypeAdapter(AnyResult).validate_python(saved)
    except ValidationError as error:
        raise InputError(f"this is not a whole result: {input_error(error.errors())}") from error
    if result.wordlist != wordlist.digest:
        notice("The result was made from another word list than this one; see --wordlist.")
    if result.kind == "ladder":
        return verify_ladder(result, wordlist)
    if result.kind == "chain":
        return verify_chain(result, wordlist)
    return _check_hangman(result, wordlist, _read_json(tree) if tree else result.tree)


def _check_hangman(result: "HangmanResult", wordlist: "WordList", tree: object) -> list[str]:
    from wordswarm.hangman.verify import verify_tree

    if tree is None:
        raise InputError("a hangman result is checked by its strategy; name that with --tree FILE")
    guesses, misses = verify_tree(tree, result.request, wordlist)
    objective = result.request.objective
    cost = guesses if objective == "guesses" else misses
    if not result.lower_bound <= cost <= result.upper_bound:
        bounds = f"{result.lower_bound} to {result.upper_bound}"
        raise IllegalAnswerError(f"the strategy takes {cost} {objective}, but the result {bounds}")
    return [_worst_case(guesses, misses), "It achieves the upper bound.", NO_LOWER_BOUND]


def _check_tree(tree: object, fields: dict[str, Any], wordlist: "WordList") -> list[str]:
    from wordswarm.hangman.models import HangmanRequest
    from wordswarm.hangman.verify import verify_tree

    return [_worst_case(*verify_tree(tree, HangmanRequest.parse(fields), wordlist)), NO_LOWER_BOUND]


def _worst_case(guesses: int, misses: int) -> str:
    return f"The strategy identifies every word, in at worst {guesses} guesses and {misses} misses."
