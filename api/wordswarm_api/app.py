"""Puts the API together, and serves it."""

import socket
from types import FrameType
from typing import Any

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.middleware.cors import CORSMiddleware
from pydantic import TypeAdapter

from wordswarm.base.fields import Json
from wordswarm.errors import InputError, UnavailableError
from wordswarm.remote.replies import AnyExtension, AnyRequest
from wordswarm.remote.web import is_loopback
from wordswarm.version import VERSION
from wordswarm_api import (
    artefacts,
    batches,
    dashboard,
    health,
    jobs,
    metrics,
    play,
    problems,
    wordlists,
)
from wordswarm_api.chores import doing_chores
from wordswarm_api.guards import OwnPagesOnly, token_check
from wordswarm_api.incoming import Context
from wordswarm_api.methods import HeadAsGet
from wordswarm_api.reading import UntilHangUp
from wordswarm_api.webhooks import Webhooks
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.settings import Settings

_BODIES: dict[str, TypeAdapter[Any]] = {
    "Request": TypeAdapter(AnyRequest),
    "Extension": TypeAdapter(AnyExtension),
    "BatchRequest": TypeAdapter(batches.BatchRequest),
}


class _Api(FastAPI):
    def openapi(self) -> Json:
        """FastAPI's document, with the schemas of the bodies and errors that it never sees."""
        document = super().openapi()
        schemas = document["components"]["schemas"]
        schemas["Problem"] = problems.Problem.model_json_schema()
        for name, adapter in _BODIES.items():
            body = adapter.json_schema(ref_template="#/components/schemas/Input{model}")
            for part, schema in (*body.pop("$defs", {}).items(), (name, body)):
                schemas[f"Input{part}"] = schema
        return document


def create_app(settings: Settings, dispatcher: Dispatcher) -> FastAPI:
    app = _Api(
        title="wordswarm",
        version=VERSION,
        redoc_url=None,
        redirect_slashes=False,
        lifespan=doing_chores,
    )
    app.state.context = Context(dispatcher, settings.max_waiting_jobs, Webhooks(settings))
    token = settings.plain_token
    guards = [Depends(token_check(token, _read_token(settings)))] if token else []
    errors = problems.documented(*[401] * bool(token), 403, 422, 503)
    for module in (jobs, artefacts, batches, play, wordlists, health, metrics):
        app.include_router(module.router, dependencies=guards, responses=errors)
    app.include_router(health.probes)
    if not token:
        app.add_middleware(OwnPagesOnly, allowed=settings.cors_origins)
    app.add_middleware(UntilHangUp)
    app.add_middleware(HeadAsGet)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Location", "Retry-After", "Content-Disposition"],
        )
    dashboard.install(app)
    problems.install(app)
    return app


def _read_token(settings: Settings) -> str | None:
    return settings.read_token.get_secret_value() if settings.read_token else None


def listen(settings: Settings, host: str, port: int) -> socket.socket:
    """A listening socket. Any address but loopback needs a token."""
    if settings.read_token and settings.token in (None, settings.read_token):
        raise InputError("WORDSWARM_READ_TOKEN guards nothing without another WORDSWARM_TOKEN")
    if "*" in settings.cors_origins and not settings.token:
        raise InputError("WORDSWARM_CORS_ORIGINS=* lets any site call; it needs WORDSWARM_TOKEN")
    if not (settings.token or is_loopback(host)):
        raise InputError(f"other machines could reach {host!r}; set WORDSWARM_TOKEN to allow that")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address[:2], family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        raise UnavailableError(f"cannot listen on {host} port {port}: {error}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener


class Server(uvicorn.Server):
    """Serves the API on the sockets given to `run`. A passing command's does no `chores`."""

    def __init__(self, settings: Settings, dispatcher: Dispatcher, *, chores: bool = False) -> None:
        self._app = create_app(settings, dispatcher)
        config = uvicorn.Config(
            self._app,
            log_config=None,
            access_log=False,
            lifespan="on" if chores else "off",
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._app.state.context.closing = True
        super().handle_exit(sig, frame)
