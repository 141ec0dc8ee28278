"""What people call the columns, keys and arrays of a word list."""

import re

# Names for the words themselves, the surest first.
_FOR_WORDS = [
    "word words headword headwords",
    "term token lemma entry wort begriff mot palabra palavra parola woord kelime słowo слово 单词",
    "answer answers solution solutions terms entries wordlist vocab vocabulary wörter mots",
]
SURENESS = {name: -place for place, names in enumerate(_FOR_WORDS) for name in names.split()}
_COUNTS = "count|freq|frequency|occurrence|zipf|anzahl|häufigkeit|fréq|frec"
_OTHER_NUMBERS = "#|id|no|index|length|letters|year|day|date|pos|category|notes"
_REMARKS = f"""{_OTHER_NUMBERS}|definition|definitions|meaning|meanings|translation|clue|clues|hint|
hints|theme|topic|difficulty|level|type|description|example|examples|question|synonyms|antonyms|
tags|pronunciation|phonetic""".replace("\n", "")
# Their columns may well be the words, but do not say so.
_TEXTS = """name text value key front back english french german spanish italian portuguese dutch
    russian polish swedish turkish greek latin arabic hindi chinese japanese korean deutsch
    englisch français anglais español inglés source target"""
_KNOWN = {*SURENESS, *f"{_COUNTS}|rank|rang|{_REMARKS}".split("|"), *_TEXTS.split()}
_NOT_TO_PLAY = {"guessed", "used", "wrong", "bad", "banned", "excluded", "invalid", "stopwords"}
_ASIDE = """(?ix) ^(columns|headers|__all__)$ | ^(prefs?|settings?|menu|nav)(_|$)
    | (hints|clues|definitions|synonyms|difficult(y|ies)|levels|categories|themes|languages|options
    |labels|messages|modes|titles|word_?types|(?<!word)_(entries|values))(_?(array|list|names))?$"""
_LIST = r"(?i)word(?<!sword)|answer|solution|guess|valid|allowed|dict(?!at)|vocab|\b(items|list)$"

names_list = re.compile(_LIST).search  # an array or sheet such as `VALID_GUESSES`
names_counts = re.compile(f"(?i){_COUNTS}").search
names_ranks = re.compile("(?i)ran[kg]").match
names_other_numbers = re.compile(f"(?i){_OTHER_NUMBERS}").fullmatch  # they are not counts
names_remarks = re.compile(f"(?i){_REMARKS}").fullmatch  # what is said about each word
describes_entry = re.compile(f"(?i){_REMARKS}|noun|(ad)?verb|adj(ective)?").fullmatch


def names_words(label: str) -> bool:
    return label.lower() in SURENESS


def mentions_words(label: str) -> bool:
    """Whether the label is such as `Target word` or `wordText`."""
    return any(map(names_words, _parts(label)))


def names_aside(name: str) -> bool:
    """Whether an array of this name stands beside the list, as `BANNED_WORDS` or `hints` does."""
    return bool(re.search(_ASIDE, name)) or not _NOT_TO_PLAY.isdisjoint(_parts(name))


def is_known(label: str) -> bool:
    """Whether the cell is a usual label of any kind, or is made of such, as `Word type` is."""
    parts = _parts(label)
    return label == "#" or (bool(parts) and _KNOWN.issuperset(parts)) or parts[1:] == ["word"]


def _parts(label: str) -> list[str]:
    parts = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label[:100]).lower())
    return parts if len(parts) <= 3 else []  # more make a sentence
