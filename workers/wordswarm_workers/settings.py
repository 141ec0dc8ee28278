"""Settings, from WORDSWARM_* variables."""

from pathlib import Path
from typing import Self

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from wordswarm.errors import InputError
from wordswarm.web import header_text

PREFIX = "WORDSWARM_"
SHARED_FLEET = "shared"


class Settings(BaseSettings):
    """Each field is the variable of its name, in capitals, after the prefix."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("wordswarm", appauthor=False))
    database_url: str | None = Field(None, repr=False)
    redis_url: str | None = Field(None, repr=False)
    url: str | None = None
    token: SecretStr | None = None
    memo_mb: int | None = Field(None, ge=1, le=2**20)
    max_waiting_jobs: int = Field(10_000, ge=1)
    # The processes that share a queue and its jobs. Each embedded service is a fleet of its own.
    fleet: str = SHARED_FLEET

    @classmethod
    def read(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault["msg"].removeprefix("Value error, ")
            raise InputError(f"{PREFIX}{str(fault['loc'][0]).upper()}: {cause}") from None

    @field_validator("token")
    @classmethod
    def _fits_a_header(cls, token: SecretStr | None) -> SecretStr | None:
        return token and SecretStr(header_text(token.get_secret_value(), "token"))

    @property
    def plain_token(self) -> str | None:
        return self.token.get_secret_value() if self.token else None

    def made_home(self) -> Path:
        """The home, made for its owner alone if it is missing."""
        home = self.home.expanduser().absolute()
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot use {home} as {PREFIX}HOME: {error.strerror}") from error
        return home
