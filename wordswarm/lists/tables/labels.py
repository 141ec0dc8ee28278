"""What people call the columns, keys and arrays of a word list."""

import re

# Names for the words themselves, the surest first.
_FOR_WORDS = [
    "word words headword headwords",
    "term token lemma entry wort begriff mot palabra palavra parola woord kelime słowo слово 单词",
    "answer answers solution solutions terms entries wordlist vocab vocabulary wörter mots",
]
_SURENESS = {name: -place for place, names in enumerate(_FOR_WORDS) for name in names.split()}
_FOR_COUNTS = (
    "count", "freq", "frequency", "occurrence", "zipf", "anzahl", "häufigkeit", "fréq", "frec",
)  # fmt: skip
_FOR_RANKS = ("rank", "rang")
_FOR_OTHER_NUMBERS = {"#", "id", "no", "index", "length", "letters", "year", "day", "date"}
_REMARKS = """pos category notes definition definitions meaning meanings translation clue clues hint
    hints theme topic difficulty level type description example examples question synonyms antonyms
    tags pronunciation phonetic"""
# Their columns may well be the words, but do not say so.
_TEXTS = """name text value key front back english french german spanish italian portuguese dutch
    russian polish swedish turkish greek latin arabic hindi chinese japanese korean deutsch
    englisch français anglais español inglés source target"""
_FOR_REMARKS, _FOR_TEXT = set(_REMARKS.split()), set(_TEXTS.split())
_KNOWN = {*_SURENESS, *_FOR_COUNTS, *_FOR_RANKS, *_FOR_OTHER_NUMBERS, *_FOR_REMARKS, *_FOR_TEXT}
_LIST_OF_WORDS = re.compile(
    r"(?i)word(?<!sword)|answer|solution|guess|valid|allowed|dict(?!at)|vocab|\b(items|list)$"
)
_NOT_TO_PLAY = {"guessed", "used", "wrong", "bad", "banned", "excluded", "invalid", "stopwords"}
_MAX_PARTS = 3  # more make a sentence


def sureness(label: str) -> int | None:
    """How surely the label names the words: 0 for `word`, less for others, None if it does not."""
    return _SURENESS.get(label.lower())


def names_words(label: str) -> bool:
    return label.lower() in _SURENESS


def mentions_words(label: str) -> bool:
    """Whether the label is such as `Target word` or `wordText`."""
    return any(map(names_words, _parts(label)))


def names_list(name: str) -> bool:
    """Whether an array or a sheet of this name is meant to hold words, as `VALID_GUESSES` is."""
    return _LIST_OF_WORDS.search(name) is not None


def names_aside(name: str) -> bool:
    """Whether an array of this name stands beside the list, as `BANNED_WORDS` or `__all__` does."""
    return name in ("columns", "headers", "__all__") or not _NOT_TO_PLAY.isdisjoint(_parts(name))


def names_counts(label: str) -> bool:
    return any(part in label.lower() for part in _FOR_COUNTS)


def names_ranks(label: str) -> bool:
    return label.lower().startswith(_FOR_RANKS)


def names_other_numbers(label: str) -> bool:
    """Whether numbers under this label say nothing of how common a word is."""
    return label.lower() in _FOR_OTHER_NUMBERS or label.lower() in ("pos", "category", "notes")


def names_remarks(label: str) -> bool:
    """Whether the label is for something said about each word, such as its meaning or its date."""
    return label.lower() in _FOR_REMARKS or label.lower() in _FOR_OTHER_NUMBERS


def describes_entry(key: str) -> bool:
    """Whether a key is one that a dictionary has inside a word's entry."""
    return names_remarks(key) or key.lower() in ("noun", "verb", "adj", "adjective", "adverb")


def is_known(label: str) -> bool:
    """Whether the cell is a usual label of any kind, or is made of such, as `Word type` is."""
    parts = _parts(label)
    return label == "#" or (bool(parts) and _KNOWN.issuperset(parts)) or parts[1:] == ["word"]


def _parts(label: str) -> list[str]:
    parts = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label[:100]).lower())
    return parts if len(parts) <= _MAX_PARTS else []
