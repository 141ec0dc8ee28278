"""The options by which a request chooses among a list's words."""

from typing import Literal

from pydantic import Field

from wordswarm.base.fields import Input, Words
from wordswarm.base.limits import MAX_WORDS


class ListOptions(Input):
    """How a word list becomes the words that a puzzle may use."""

    case: Literal["keep", "fold"] | None = Field(None, description="Null: the puzzle's default.")
    exclude: Words = Field(default_factory=list, description="Words that may not be used.")
    fold_accents: bool = Field(False, description="Read é as e.")
    common: int | None = Field(
        None, ge=1, le=MAX_WORDS, description="Use only this many of the commonest words."
    )


class PoliteOptions(ListOptions):
    """The options of a puzzle whose answer is words to be shown."""

    polite: bool = Field(False, description="Use no word that is known to be rude.")
