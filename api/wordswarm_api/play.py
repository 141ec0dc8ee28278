"""The route for a game of hangman against the host."""

from typing import Annotated, cast

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool

from wordswarm.base.fields import Json
from wordswarm.contract.making import Making
from wordswarm.errors import ConflictError, InputError
from wordswarm.hangman.models import HangmanRequest, HangmanResult
from wordswarm.hangman.play import Play, Turn
from wordswarm.remote.replies import Job
from wordswarm_api import replies
from wordswarm_api.incoming import Id, Service
from wordswarm_api.makings import WAIT_SECONDS
from wordswarm_api.problems import documented
from wordswarm_api.reading import Wait
from wordswarm_storage import views, wordlists
from wordswarm_storage.database import Database
from wordswarm_workers import searches

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])


@router.get("/{job_id}/play", responses=documented(404, 409, 429))
async def play(
    service: Service,
    job_id: Id,
    board: Annotated[str | None, Query(max_length=256, description="As last returned.")] = None,
    missed: Annotated[str, Query(max_length=1000, description="As last returned.")] = "",
    guess: Annotated[str | None, Query(max_length=8, description="One letter.")] = None,
    lives: Annotated[int | None, Query(ge=1, le=1000, description="At the start.")] = None,
    hint: Annotated[bool, Query(description="Whether to suggest the next guess.")] = False,
    wait: Wait = WAIT_SECONDS,
) -> Turn:
    """A move against a host who follows a hangman job's proof. The service keeps no game."""
    making = await run_in_threadpool(_host_of, service.dispatcher.database, job_id)
    games = await service.makings.made(making, wait)

    def move() -> Turn:
        turn = games.at(board, missed, lives)
        if guess is not None:
            turn = games.after(turn, guess)
        if hint and turn.won is None:
            turn.hint = games.hint(turn)
        return turn

    return await run_in_threadpool(move)


def _host_of(database: Database, job_id: str) -> Making[Play]:
    job = Job(**replies.job(database, job_id))
    if job.kind != "hangman":
        raise InputError(f"a {job.kind} job has no host to play against")
    if not job.ended:
        raise ConflictError(f"job {job_id} is still searching; wait for it, or cancel it")
    if not isinstance(result := job.result, HangmanResult):
        raise ConflictError(f"job {job_id} ended with no answer")
    request = HangmanRequest(**views.job(database, job_id).row.request)  # all of it, as stored

    def make() -> Play:
        tree, proof = (searches.artefact(database, job_id, name) for name in ("tree", "proof"))
        whole = {"request": request, "tree": tree, "proof": cast(Making[Json], proof).make()}
        return Play(result.model_copy(update=whole), wordlists.load(database, result.wordlist))

    question = request.model_dump_json(exclude={"label", "priority", "time"})
    key = result.wordlist, question, result.lower_bound, result.upper_bound
    return Making("host", key, make)
