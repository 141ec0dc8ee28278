"""The route for a game of hangman against the host."""

from dataclasses import replace
from threading import Lock
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from pydantic_core import from_json

from wordswarm.base.caching import MB, cached
from wordswarm.base.fields import Json
from wordswarm.contract.making import Making
from wordswarm.errors import BusyError, ConflictError, InputError, UnavailableError
from wordswarm.hangman.models import HangmanResult, WordRow
from wordswarm.hangman.play import Hint, HonestPlay, Play, Turn
from wordswarm.remote.replies import Job
from wordswarm_api import replies
from wordswarm_api.artefacts import WAIT_SECONDS, until_made
from wordswarm_api.incoming import Context, Id, Service
from wordswarm_api.problems import documented
from wordswarm_api.reading import Wait
from wordswarm_storage import wordlists
from wordswarm_storage.database import Database
from wordswarm_workers.artefacts import Order, artefact

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

MAX_KEPT_BYTES = 48 * MB
HINT_WAIT_SECONDS = 2.0
_READING = Lock()  # so that many first moves do not each hold a copy of one proof


@router.get("/{job_id}/play", responses=documented(404, 409, 429))
async def play(
    service: Service,
    job_id: Id,
    board: Annotated[str | None, Query(max_length=256, description="As last returned.")] = None,
    missed: Annotated[str, Query(max_length=1000, description="As last returned.")] = "",
    guess: Annotated[str | None, Query(max_length=8, description="One letter.")] = None,
    lives: Annotated[int | None, Query(ge=1, le=1000, description="At the start.")] = None,
    seed: Annotated[int | None, Query(ge=0, lt=2**32, description="As last returned.")] = None,
    hint: Annotated[bool, Query(description="Whether to suggest the next guess.")] = False,
    wait: Wait = WAIT_SECONDS,
) -> Turn:
    """A move against a hangman job's host, who picks a word if the job has lives.

    The service keeps no game.
    """
    database = service.dispatcher.database
    result, proof = await run_in_threadpool(_ended, database, job_id)
    if proof:
        await until_made(service, proof, wait)

    def move() -> tuple[Turn, Making[Json | None] | None]:
        with _READING:
            games = _games(database, result, proof) if proof else _drawn(database, result, seed)
        turn, search = games.at(board, missed, lives), None
        if guess is not None:
            turn = games.after(turn, guess)
        if hint and turn.won is None:
            turn.hint, search = games.hint_and_search(turn)
        return turn, search

    turn, search = await run_in_threadpool(move)
    if search and proof:
        turn.hint = await _better_hint(service, replace(proof, making=search)) or turn.hint
    return turn


def _ended(database: Database, job_id: str) -> tuple[HangmanResult, Order | None]:
    job = Job(**replies.job(database, job_id))
    if job.kind != "hangman":
        raise InputError(f"a {job.kind} job has no host to play against")
    if not job.ended:
        raise ConflictError(f"job {job_id} is still searching; wait for it, or cancel it")
    if not isinstance(job.result, HangmanResult):
        raise ConflictError(f"job {job_id} ended with no answer")
    return job.result, None if job.result.host else artefact(database, job_id, "proof")


def _drawn(database: Database, result: HangmanResult, seed: int | None) -> HonestPlay:
    rows = [WordRow(**row) for row in artefact(database, result.job or "", "words")]
    whole = result.model_copy(update={"per_word": rows})
    return HonestPlay(whole, wordlists.load(database, result.wordlist), seed)


@cached(MAX_KEPT_BYTES, key=lambda _, result, proof: (proof.key, result.upper_bound))
def _games(database: Database, result: HangmanResult, proof: Order) -> Play:
    tree, made = artefact(database, proof.job_id, "tree"), from_json(proof.made(database))
    whole = {"request": proof.request, "tree": tree, "proof": made}
    return Play(result.model_copy(update=whole), wordlists.load(database, result.wordlist))


async def _better_hint(service: Context, search: Order) -> Hint | None:
    """None also if no worker is free in time, since the strategy's own hint will do."""
    database = service.dispatcher.database
    try:
        await until_made(service, search, HINT_WAIT_SECONDS)
        found = from_json(await run_in_threadpool(search.made, database))
    except (BusyError, ConflictError, UnavailableError):
        return None
    finally:
        await run_in_threadpool(search.withdraw, database)
    return Hint(**found) if found else None
