"""What `verify` does with hangman's results, strategies and proofs."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Annotated

from typer import Option

from wordswarm.base.fields import Json
from wordswarm.errors import IllegalAnswerError, InputError, UnprovenError
from wordswarm.hangman import origin
from wordswarm.hangman.clever.state import CLOSE_ENOUGH, WHOLE
from wordswarm.hangman.core.position import BLANK, candidates, prepared
from wordswarm.hangman.core.state import SHOWN_WORDS
from wordswarm.hangman.models import MAX_LIVES, HangmanRequest, HangmanResult, HostKind
from wordswarm.hangman.proof.artefact import check_proof, is_proof, read_proof
from wordswarm.hangman.proof.checker import Proof
from wordswarm.hangman.verify import (
    Played,
    lives_in,
    parts_in,
    verify_mix,
    verify_tree,
    verify_wins,
)
from wordswarm.lists.lexicon import of_length
from wordswarm.lists.spelling import spelt, unspelt
from wordswarm.lists.wordlist import WordList
from wordswarm_cli.running.surface import Check
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.inputs import given, read_json
from wordswarm_cli.terminal.output import counted

UNITS = {"guesses": ("guess", "guesses"), "misses": ("miss", "misses")}
NO_PROOF = "Not checked: the lower bound. That takes its proof, with --proof."
NO_TREE = "Not checked: the upper bound. That takes its strategy, with --tree."
NO_BOUND_ON_WINS = "Not checked: that no strategy wins more. That rests on the search."
GIVE_ITS_GAME = (
    "give the --wordlist, --board, --missed and list options that it was made with, or its result"
)
NO_PROOF_OF_WINS = "a game with lives has a strategy, but no proof; leave this out"

Lives = Annotated[
    int | None, Option(metavar="N", help="The lives left: the Nth miss from here loses.")
]
Host = Annotated[
    HostKind | None,
    Option(help="With lives, how the word is picked.", show_default="counts if the list has them"),
]
_CLOSE = 1e-9  # chances are the same if they differ by no more


@dataclass(frozen=True)
class Position:
    letters: options.Letters = None
    board: Annotated[str | None, Option(metavar="_a__", help="The letters shown so far.")] = None
    missed: Annotated[str | None, Option(metavar="xyz", help="The letters guessed in vain.")] = None


@dataclass(frozen=True)
class HangmanCheck(Check):
    position: Position  # of a bare tree; a result or a proof holds its own
    lives: Lives = None
    host: Host = None
    tree: Annotated[str | None, Option(metavar="FILE", help="A hangman result's strategy.")] = None
    proof: Annotated[str | None, Option(metavar="FILE", help="Its lower bound's proof.")] = None

    def result(self, result: HangmanResult, wordlist: WordList) -> list[str]:
        tree, saved = _read(self.tree, result.tree), _read(self.proof, result.proof)
        if result.request.lives:
            return _check_wins(result, tree, saved, wordlist)
        if tree is None and saved is None:
            raise InputError("a hangman result is checked by --tree, --proof or both; name a file")
        request, lower, upper = result.request, result.lower_bound, result.upper_bound
        bound, below = 0, [NO_PROOF] if lower else []
        if saved is not None:
            bound, below = _proven(read_proof(saved), request, wordlist)
            if bound < lower:
                raise UnprovenError(f"the result's lower bound is {lower}, but the proof's {bound}")
        cost, above = None, [NO_TREE]
        if tree is not None:
            cost, above = _achieved(tree, request, wordlist, words_known=True)
            if not lower <= cost <= upper:
                takes = f"the strategy takes {cost} {request.objective}"
                raise IllegalAnswerError(f"{takes}, but the result {lower} to {upper}")
            above += ["It achieves the upper bound.", *_other_guess(tree, result)]
        _check_fields(result, bound, wordlist)
        whole = cost is not None and bound >= lower
        return above + below + (_in_full(int(lower), int(upper), request) if whole else [])

    def other(self, saved: object, list_options: Json, wordlist: WordList) -> list[str] | None:
        fields = given(**vars(self.position)) | list_options
        if isinstance(saved, dict) and "mix" in saved:
            made_for = max(lives_in(tree) or 0 for _, tree in parts_in(saved))
            fields |= {"lives": (made_for or MAX_LIVES) if self.lives is None else self.lives}
            return [_mixed(saved, HangmanRequest.parse(fields), wordlist)[1], NO_BOUND_ON_WINS]
        if is_proof(saved):
            tree, proof = _read(self.tree, None), saved
        elif isinstance(saved, str) or (isinstance(saved, dict) and "then" in saved):
            tree, proof = saved, _read(self.proof, None)
        else:
            return None
        lives = lives_in(tree) if tree and self.lives is None else self.lives
        if lives is not None:
            return _check_bare_wins(
                tree, proof, fields | given(lives=lives, host=self.host), wordlist
            )
        if proof is None:
            request = HangmanRequest.parse(fields)
            return [*_achieved(tree, request, wordlist, words_known=False)[1], NO_PROOF]
        read = read_proof(proof)
        own = given(objective=read.objective, board=read.board, missed=read.missed, case=read.case)
        request = HangmanRequest.parse(own | fields)
        if fields.keys() & vars(self.position):
            request = prepared(request, wordlist)
        bound, below = _proven(read, request, wordlist)
        if tree is None:
            return [*below, NO_TREE]
        cost, above = _achieved(tree, request, wordlist, words_known=False)
        return above + below + _in_full(bound, cost, request)


def percent(share: float | None, *, up: bool = False, down: bool = False) -> str:
    """A bound is rounded `up` or `down`, and so stays true. Nothing else rises to the whole."""
    share = math.ceil((share or 0) * 1000 - 1e-6) / 1000 if up else share or 0
    share = math.floor(share * 1000 + 1e-6) / 1000 if down else share
    return f"{share if share == 1 else min(share, 0.999):.1%}"


def _read(file: str | None, otherwise: object) -> object:
    return read_json(file) if file else otherwise


def _proven(proof: Proof, request: HangmanRequest, wordlist: WordList) -> tuple[int, list[str]]:
    check_proof(proof, request, wordlist)
    forced = counted(proof.bound, *UNITS[proof.objective])
    parts = f"{counted(len(proof.claims), 'claim')} about {counted(len(proof.words), 'word')}"
    return proof.bound, [f"The proof holds: the host can force {forced}. It has {parts}."]


def _achieved(
    tree: object, request: HangmanRequest, wordlist: WordList, *, words_known: bool
) -> tuple[int, list[str]]:
    """A strategy's cost. Unless `words_known`, the list may not be the one it was made for."""
    if is_proof(tree):
        raise InputError("this is a proof, and goes with --proof", "tree")
    try:
        guesses, misses = verify_tree(tree, request, wordlist)
    except IllegalAnswerError as error:
        if doubt := _doubt(unspelt(tree, request.case), request, wordlist, words_known):
            raise InputError(doubt) from error
        raise
    worst = f"in at worst {guesses} guesses and {misses} misses"
    cost = guesses if request.objective == "guesses" else misses
    return cost, [f"The strategy identifies every word, {worst}."]


def _doubt(tree: object, request: HangmanRequest, wordlist: WordList, known: bool) -> str | None:
    """What may be missing, if a strategy that fails here is right for another game."""
    if not (own := origin.own_words(tree)):
        return None
    if lives_in(tree):
        return "this strategy is for a game with lives; give it with that game's result"
    same_length = of_length(wordlist, request, len(own[0])).words
    if position := origin.position_of(own, same_length):
        board, missed = position
        flags = f"--board {board}" if board.strip(BLANK) else f"--letters {len(board)}"
        flags += f" --missed {missed}" if missed else ""
        if known:
            return f"this strategy is for another game than the result's, such as {flags}"
        return f"this strategy is for another position; say which, as with {flags}"
    if known:
        return None
    if not (request.letters or request.board):
        request = request.model_copy(update={"letters": len(own[0])})
    how = origin.other_words(tree, own, candidates(prepared(request, wordlist), wordlist))
    return how and (
        f"this strategy is sound for its own {counted(len(own), 'word')}, but {how}; "
        + GIVE_ITS_GAME
    )


def _check_fields(result: HangmanResult, bound: int, wordlist: WordList) -> None:
    """Checks what follows from the bounds and the list."""
    lower, upper = result.lower_bound, result.upper_bound
    if max(lower, bound) > upper:
        raise IllegalAnswerError(f"the upper bound, {upper}, is below {max(lower, bound)}")
    words = candidates(prepared(result.request, wordlist), wordlist)
    close = CLOSE_ENOUGH if result.host == "clever" else _CLOSE
    met = lower == upper or (result.optimal and upper - lower <= close)
    truth = {"optimal": met, "value": lower if met else None}
    if result.wordlist == wordlist.digest:
        truth |= {"candidates": len(words)}
        if tuple(result.words) != words[: len(result.words)]:
            raise IllegalAnswerError("the words listed are not the first of the candidates")
    for field, value in truth.items():
        if (claimed := getattr(result, field)) != value:
            raise IllegalAnswerError(f"{field} is given as {claimed}, but it should be {value}")


def _check_wins(
    result: HangmanResult, tree: object, proof: object, wordlist: WordList
) -> list[str]:
    if proof is not None:
        raise InputError(NO_PROOF_OF_WINS, "proof")
    if tree is None:
        raise InputError("a hangman result is checked by its strategy; name that file", "tree")
    if result.host == "clever":
        return _check_mix(result, tree, wordlist)
    played = _played(tree, result.request, wordlist, "may be for another game")
    lower, upper = result.lower_bound, result.upper_bound
    even = result.host == "even"
    wins = played.wins if even else played.share
    if abs(wins - lower) > _CLOSE and lives_in(tree) not in (None, result.request.lives):
        raise InputError("this strategy is for other lives than the result's", "tree")
    if not lower - _CLOSE <= wins <= upper + _CLOSE:
        won = counted(played.wins, "word") if even else f"with a chance of {wins}"
        raise IllegalAnswerError(f"the strategy wins {won}, but the result {lower} to {upper}")
    _check_fields(result, 0, wordlist)
    _check_shares(result, result.candidates if even else 1)
    lines = [_won(played, result.request), "It achieves the lower bound."]
    lines += _other_guess(tree, result)
    if result.lost == played.lost[:SHOWN_WORDS] and abs(wins - lower) <= _CLOSE:
        if result.words_won != played.wins:
            given_as = f"words_won is given as {result.words_won}"
            raise IllegalAnswerError(f"{given_as}, but the strategy wins {played.wins}")
    else:
        lines.append("Not checked: the words lost. This strategy loses others.")
    lines.append("Not checked: what the commonest letter wins.")
    return [*lines, NO_BOUND_ON_WINS if played.lost else "Fully checked: it wins every word."]


def _check_mix(result: HangmanResult, mix: object, wordlist: WordList) -> list[str]:
    share, finding = _mixed(mix, result.request, wordlist)
    lower, upper = result.lower_bound, result.upper_bound
    if not lower - _CLOSE <= share <= upper + _CLOSE:
        raise IllegalAnswerError(f"the mix is sure of {share}, but the result {lower} to {upper}")
    _check_fields(result, 0, wordlist)
    _check_shares(result, 1)
    confirm = "To confirm it, search its --per-word file as a list, with --host counts."
    lines = [finding, "It achieves the lower bound.", *_other_opening(mix, result)]
    return [*lines, f"Not checked: the upper bound. {confirm}"]


def _other_opening(mix: object, result: HangmanResult) -> list[str]:
    opens = Counter[str | None]()
    for chance, tree in parts_in(mix):
        if isinstance(tree, dict):
            opens[unspelt(tree["guess"], result.request.case)] += round(chance * WHOLE)
    said = {it.letter: round(it.chance * WHOLE) for it in result.first_letters or []}
    same = opens == said and opens[result.guess] == max(opens.values(), default=0)
    return [] if same else ["Not checked: the guess and first letters. This mix opens otherwise."]


def _mixed(mix: object, request: HangmanRequest, wordlist: WordList) -> tuple[float, str]:
    share, word = verify_mix(mix, request, wordlist)
    lives = counted(request.lives or 0, "life", "lives")
    wins = f"the mix wins at least {percent(share, down=True)} of games, whatever the word"
    return share, f"With {lives} {wins}. None is worse for it than {spelt(word, request.case)}."


def _check_shares(result: HangmanResult, whole: int) -> None:
    for field, bound in ("share", result.lower_bound), ("share_bound", result.upper_bound):
        if abs(((share := getattr(result, field)) or 0) - bound / whole) > _CLOSE:
            raise IllegalAnswerError(f"{field} is given as {share}, unlike the bounds")


def _check_bare_wins(tree: object, proof: object, fields: Json, wordlist: WordList) -> list[str]:
    if proof is not None:
        raise InputError(NO_PROOF_OF_WINS, "proof")
    request = HangmanRequest.parse(fields)
    played = _played(tree, request, wordlist, f"may be for other words; {GIVE_ITS_GAME}")
    host = request.host or ("even" if wordlist.counts is None else "counts")
    return [_won(played, request.model_copy(update={"host": host})), NO_BOUND_ON_WINS]


def _played(tree: object, request: HangmanRequest, wordlist: WordList, doubt: str) -> Played:
    """How a strategy fares with lives. One that is sound for its own words is not called wrong."""
    try:
        return verify_wins(tree, request, wordlist)
    except IllegalAnswerError as error:
        if origin.own_words(unspelt(tree, request.case)) is None:
            raise
        raise InputError(f"this strategy {doubt}. Here {error}") from error


def _other_guess(tree: object, result: HangmanResult) -> list[str]:
    same = not isinstance(tree, dict) or unspelt(tree["guess"], result.request.case) == result.guess
    return [] if same else ["Not checked: the result's guess. This strategy opens with another."]


def _won(played: Played, request: HangmanRequest) -> str:
    words = counted(played.wins + len(played.lost), "word")
    lives = counted(request.lives or 0, "life", "lives")
    share = f" By their counts that is {percent(played.share)} of games." * (
        request.host == "counts"
    )
    return f"With {lives} the strategy wins {played.wins:,} of {words}.{share}"


def _in_full(lower: int, upper: int, request: HangmanRequest) -> list[str]:
    value = counted(upper, *UNITS[request.objective])
    return [f"Fully checked: the value is {value if lower == upper else f'{lower} to {value}'}."]
