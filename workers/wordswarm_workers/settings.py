"""Settings, from WORDSWARM_* variables."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Self

from platformdirs import user_data_path
from pydantic import AnyHttpUrl, BeforeValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from wordswarm.base.faults import input_error, shown
from wordswarm.base.fields import split_commas
from wordswarm.contract.search import PuzzleSettings
from wordswarm.errors import Fault, InputError
from wordswarm.remote.web import header_text
from wordswarm.runtime.registry import search_of
from wordswarm_storage import LEASE_SECONDS

PREFIX = "WORDSWARM_"
SHARED_FLEET = "shared"
GRACE_SECONDS = 10.0

Texts = Annotated[list[str], NoDecode, BeforeValidator(split_commas)]


class Settings(BaseSettings):
    """Each field is the variable of its name, in capitals, after the prefix."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    home: Path | None = None
    database_url: str | None = Field(None, repr=False)
    redis_url: str | None = Field(None, repr=False)
    url: str | None = None
    token: SecretStr | None = None
    read_token: SecretStr | None = None
    cors_origins: Texts = []
    webhook_secret: SecretStr | None = None
    webhook_urls: Texts = Field([], repr=False)
    max_waiting_jobs: int = Field(100_000, ge=1)
    lease_seconds: float = Field(LEASE_SECONDS, ge=1, le=600)
    grace_seconds: float = Field(GRACE_SECONDS, ge=0.5, le=600)
    # The processes that share a queue and its jobs. Each embedded service is a fleet of its own.
    fleet: str = SHARED_FLEET

    @classmethod
    def read(cls) -> Self:
        with _naming_variables():
            return cls()

    @field_validator("token", "read_token")
    @classmethod
    def _fits_a_header(cls, token: SecretStr | None) -> SecretStr | None:
        return token and SecretStr(header_text(token.get_secret_value(), "token"))

    @field_validator("cors_origins")
    @classmethod
    def _origins(cls, texts: list[str]) -> list[str]:
        return [text if text == "*" else _origin(text) for text in texts]

    @property
    def plain_token(self) -> str | None:
        return self.token.get_secret_value() if self.token else None

    def home_path(self) -> Path:
        try:
            return (self.home or user_data_path("wordswarm", appauthor=False)).expanduser()
        except RuntimeError as error:
            raise InputError(f"this user has no home folder; set HOME or {PREFIX}HOME") from error

    def made_home(self) -> Path:
        """The home, made for its owner alone if it is missing."""
        home = self.home_path().absolute()
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot use {home} as {PREFIX}HOME: {error.strerror}") from error
        return home


def _origin(text: str) -> str:
    """As a browser sends it: in lower case, with no usual port and no slash."""
    with suppress(ValidationError):
        if (url := AnyHttpUrl(text)).path == "/" and not set("?#@*") & set(text):
            return str(url).rstrip("/")
    raise ValueError(f"{shown(text)} is not a web origin, such as https://example.com")


def puzzle_settings(kind: str) -> PuzzleSettings:
    """A puzzle's own settings, from variables that are named in the same way."""
    model = search_of(kind).settings_type
    values = {name: os.environ.get(PREFIX + name.upper()) for name in model.model_fields}
    with _naming_variables():
        return model.model_validate({name: value for name, value in values.items() if value})


@contextmanager
def _naming_variables() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        faults = input_error(error.errors()).faults
        raise InputError.of(
            Fault(None, f"{PREFIX}{str(name).upper()}: {detail}") for name, detail, _ in faults
        ) from None
