"""Each form of file, as people really have it."""

import json

import pytest

from tests.shared import shared_path
from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists import findings
from wordswarm.lists.forms import literals
from wordswarm.lists.reader import read_wordlist
from wordswarm.lists.wordlist import WordList

WORDS = ["plum", "quince", "fig", "damson", "pear", "medlar"]
FIRST, REST = WORDS[:2], WORDS[2:]
QUOTED = json.dumps(WORDS)[1:-1]


def read(text, column=None):
    return read_wordlist(text.encode(), column=column)


def rows(template, header="", words=WORDS):
    """A line for each word, where `k` is its level and `i` its number."""
    lines = (template.format(w=w, i=i, k=["hard", "easy"][i % 2]) for i, w in enumerate(words, 1))
    return "\n".join([header, *lines] if header else lines) + "\n"


def records(make):
    return [make(word) for word in WORDS]


TABLES = {
    "a class first": rows("{k},{w}", "Difficulty,Word"),
    "a date first": rows("{i}/1/2024,{w}", "Date,Word"),
    "an unknown label first": rows("x{w}x,{w}", "code,word"),
    "answers": rows("Is it {w} or not?,{w}", "Clue,Answer"),
    "one-word clues": rows("un{w};{w}", "clue;answer"),
    "solutions by day": rows("2024-01-0{i}\t{i}\t{w}", "date\tday\tsolution"),
    "headwords": rows("{w},noun,A{i}", "headword,pos,CEFR"),
    "terms": rows("{k}|{w}", "Set|Term"),
    "entries": rows("{k},{w}", "set,entry"),
    "word before answer": rows("un{w},{w}", "Answer,Word"),
    "numbered entries": rows("{i},{w}", "Entry,Word"),
    "a longer label": rows("{k},un{w},{w}", "Word type,Rhyme,Target word"),
    "a label in one piece": rows("{i},un{w},{w}", "id,rhyme,word_text"),
    "a title above": rows("{k},{w}", "Fruit club,\n,\nDifficulty,Word"),
    "an empty last column": rows("{k},{w},", "difficulty,word,seen"),
    "spaces": rows("{k} {w}", "difficulty word"),
    "quoted and spaced": rows('"{w}", "It is a fruit, or not."', '"word", "hint"'),
    "markdown": rows("| {k} | {w} |", "| Level | Word |\n|---|---|"),
    "languages": rows("{w},le{w}", "English,French"),
    "languages in lower case": rows("{w}\tle{w}", "english\tfrench"),
    "unknown labels": rows("{w},le{w}", "Kabyle,Tamazight"),
    "names and lengths": rows("{w},{i}{i}", "Name,Length"),
    "no header, a date first": rows("{i}/1/2024,{w}"),
    "no header, a date and a space": rows("2024-01-0{i} {w}"),
    "no header, a class first": rows("{k},{w}"),
    "a form's replies": rows("1/2/2024 10:0{i},{i}@x.org,{w}", "Timestamp,Email Address,Your word"),
    "source and target": rows("{w}\tle{w}", "source\ttarget"),
    "a data frame's row": "0,1,2,3,4,5,\n" + ", ".join(WORDS),
}
COLUMNS = {
    "word": rows("{w}", "word"),
    "headword": rows("{w}", "headword"),
    "a usual label": rows("{w}", "Name"),
    "numbered without a space": rows("{i}.{w}"),
    "a label in capitals": rows("{w}", "ANSWER"),
}
JSON = {
    "theme before word": records(lambda w: {"theme": "fruit", "word": w}),
    "a key that is not a word": records(lambda w: {"name": w}),
    "remarks first": records(lambda w: {"hint": f"un{w}", "text": w}),
    "records with arrays": records(lambda w: {"name": w, "tags": ["sweet", "ripe"]}),
    "records with guesses": records(lambda w: {"solution": w, "guesses": ["sweet", "ripe"]}),
    "records under a key": {"version": 2, "data": {"items": records(lambda w: {"word": w})}},
    "records by id": {f"id{i}": {"word": w, "hint": "a fruit"} for i, w in enumerate(WORDS)},
    "words by date": {f"2024-01-0{i}": w for i, w in enumerate(WORDS)},
    "meanings": {w: f"un{w}" for w in WORDS},
    "entries": {w: {"meaning": "a fruit", "synonyms": ["crop"]} for w in WORDS},
    "by level": {"easy": FIRST, "hard": REST},
    "by length": {str(n): [w for w in WORDS if len(w) == n] for n in range(2, 7)},
    "by language and level": {"en": {"easy": FIRST}, "fr": {"easy": REST}},
    "records by level": {"easy": [{"word": w} for w in FIRST], "hard": [{"word": w} for w in REST]},
    "hints by class": {"a": dict.fromkeys(FIRST, "a fruit"), "b": dict.fromkeys(REST, "a fruit")},
    "levels": [{"name": "Easy", "words": FIRST}, {"name": "Hard", "words": REST}],
    "classes": [{"category": "soft", "items": FIRST}, {"category": "hard", "items": REST}],
    "titled groups": [{"title": "Soft", "items": FIRST}, {"title": "Hard", "items": REST}],
    "classes with odd names": {"fruit": FIRST, "dictators": REST},
    "columns and data": {"columns": ["level", "word"], "data": records(lambda w: ["easy", w])},
    "arrays in an array": [FIRST, REST],
    "answers and guesses": {"solutions": FIRST, "allowed": REST, "tags": ["game", "daily"]},
    "beside other things": {"meta": {"by": "me"}, "sizes": [3, 4], "fruit": WORDS},
    "in one string": {"name": "fruit", "words": " ".join(WORDS)},
    "a data frame": {"word": dict(enumerate(WORDS)), "level": dict.fromkeys(range(6), "easy")},
}
LOOSE_JSON = {
    "a trailing comma": f"[{QUOTED},\n]",
    "trailing commas and comments": f'{{\n// mine\n"words": [{QUOTED}, /* more */],\n}}',
    "a missing comma": f"[{QUOTED.replace(',', '', 1)}]",
    "a semicolon": f"[{QUOTED}];",
    "bare keys": rows('  {{word: "{w}"}},', "[") + "]",
}
JSON_LINES = {
    "records": rows('{{"level": "{k}", "word": "{w}"}}'),
    "arrays": rows('["{w}", "a fruit"]\n'),
}
GAME = f'''"""Hangman. Don't guess "wrong"."""
import random

STAGES = [r"""
  +---+
 /|\\  |""", \'\'\'
  +---+ (
\'\'\']
LETTERS = ["a", "b", "c"]
colours = ["red", "green"]
word_list = [{QUOTED}]  # it's short

def play(tries=6):
    half = tries // 2
    if input("Again?") in ("yes", "no"):
        print("well", "done", scores["best"])
'''
SOURCE = {
    "python": f"words = [{QUOTED}]",
    "wrapped": f"pool = [{QUOTED}]".replace('"fig", ', '"fig",\n        '),
    "a game": GAME,
    "annotated": f"from typing import Final\nPOOL: Final[list[str]] = [\n    {QUOTED},\n]",
    "a tuple": f"WORDS = ({QUOTED})",
    "a set": f"WORDS = {{{QUOTED}}}",
    "a frozen set": f"WORDS = frozenset({{{QUOTED}}})",
    "a printed set": repr(dict.fromkeys(WORDS).keys())[11:-2].join("{}"),
    "a printed tuple": repr(tuple(WORDS)),
    "a printed frozen set": f"frozenset({{{QUOTED}}})",
    "a sum": f"pool = {FIRST} + \\\n  {REST}",
    "added later": f"pool = []\npool += {FIRST}\nn = ['x', 'y']\npool.extend({REST})",
    "joined": f"const pool = {FIRST}.concat({REST});",
    "beside words not to play": f"__all__ = ['fruit']\nfruit = {WORDS}\nBAD_WORDS = ['darn']",
    "escapes": """w = [u'plum', r"quince", '\\x66ig', "d\\u0061mson", 'pear', `medlar`]""",
    "curly quotes": "words = [" + ", ".join(f"“{w}”" for w in WORDS) + "]",
    "split": f"words = '{' '.join(WORDS)}'.split()",
    "split lines": 'WORDS = """\n' + "\n".join(WORDS) + '\n""".strip().split("\\n")',
    "split pieces": f"words = ('{' '.join(FIRST)} '\n         '{' '.join(REST)}').split()",
    "split classes": f"w = {{'a': '{' '.join(FIRST)}'.split(), 'b': '{' '.join(REST)}'.split()}}",
    "a choice": f"def pick():\n    return random.choice([{QUOTED}])",
    "a comprehension": f"words = [w.upper() for w in [{QUOTED}]]",
    "several arrays": f"easy = {FIRST}\nhard = {REST}\n",
    "pairs": "deck = " + repr(records(lambda w: (w, "a fruit"))),
    "hints": "hints = " + repr(dict.fromkeys(WORDS, "a fruit")),
    "javascript": f"/* Don't edit */\nconst words = [{QUOTED}]; // it's all\nexport default words;",
    "a default export": f"export default [\n{QUOTED}\n]",
    "a module": f"module.exports = {{ words: [{QUOTED}] }};",
    "a new set": f"export const VALID = new Set<string>([{QUOTED}]);",
    "records": rows(
        '  {{\n hint: "It\'s {k}",\n word: "{w}", img: load("x"), ok: true }},', "let d = ["
    )
    + "];",
    "typescript": f"type W = {{ w: string; }};\nconst A: readonly W[] = [{QUOTED}] as const;",
    "a spread": f"const ANSWERS = {FIRST};\nconst GUESSES = [...ANSWERS, {str(REST)[1:]};",
    "in a function": f"function start() {{\n  var n = 0;\n  var list = [{QUOTED}];\n}}",
    "java": f"class A {{\n  static final String[] WORDS = new String[]{{{QUOTED}}};\n}}",
    "a java list": f"List<String> words = List.of({QUOTED});",
    "c": f"#include <stdio.h>\nconst char *words[] = {{{QUOTED}}};",
    "go": f"package main\n\nvar words = []string{{{QUOTED}}}",
    "rust": f"pub const WORDS: [&str; 6] = [{QUOTED}];",
    "leetcode": f'beginWord = "hit", endWord = "cog", wordList = [{QUOTED}]',
    "leetcode in full": f'Input: beginWord = "hit", endWord = "cog", wordList = [{QUOTED}]\n'
    'Output: [["hit","hot"],["hit","cog"]]\nExplanation: it\'s "hit" -> "hot" (2 words).',
    "leetcode's test case": f'"hit"\n"cog"\n[{QUOTED}]',
    "under a title": f"My fruit\n[{QUOTED}]",
}
BRACKETS = {
    "square": f"[{', '.join(WORDS)}]",
    "wrapped": "{\n  " + ",\n  ".join(WORDS) + "\n}\n",
    "spaces": f"({' '.join(WORDS)})",
    "a pair on each line": f"[{', '.join(FIRST)}]\n[{', '.join(REST)}]\n",
    "named": f"words: [{', '.join(WORDS)}]",
}
HUNSPELL = {
    "no flags at all": rows("{w}", "6"),
    "a rough count": rows("{w}/12,40", "500 # by the club"),
    "fields and notes": rows("{w}/S po:noun\t7", "6\n\tMade by the club\n/ for the club"),
    "no count": rows("{w}/S"),
}
FORMS = [
    ("text separated by", TABLES),
    ("one word on each line", COLUMNS),
    ("JSON", {name: json.dumps(value) for name, value in JSON.items()} | LOOSE_JSON),
    ("JSON Lines", JSON_LINES),
    ("source code", SOURCE),
    ("words in brackets", BRACKETS),
    ("Hunspell dictionary", HUNSPELL),
]


@pytest.mark.parametrize(
    ("form", "text"),
    [
        pytest.param(f, text, id=f"{f}: {name}")
        for f, texts in FORMS
        for name, text in texts.items()
    ],
)
def test_a_file_gives_its_words_and_no_others(form, text):
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        reading = read(saved)
        assert sorted(reading.in_order) == sorted(WORDS)
        assert reading.wordlist.digest == WordList.of(WORDS).digest
        assert reading.form.startswith(form)


@pytest.mark.parametrize(
    "text",
    [
        rows("{w} = a fruit (n) [-S]"),
        rows('{w} = "a fruit"'),
        rows('{w}: ["a fruit", "a tree"]'),
        rows("{w}\t['crop', 'tree']"),
        rows("{w},\"['crop', 'tree']\""),
        rows("{w} (a fruit)"),
        rows("{w}\t/ˈ{w}/"),
        rows("{w}", "[fruit]"),
        rows("{w}") + 'x = ["a", "b"]\n',
        rows("* {w}"),
    ],
)
def test_what_only_looks_like_another_form_is_not_taken_for_it(text):
    assert read(text).in_order == WORDS


@pytest.mark.parametrize(
    "text",
    [
        "answer\treply\nbold\tdaring\ncold\tchilly\ndry\tarid\n",
        "term\ta period of time\nbold\tnot at all shy\ncold\tnot at all warm\n",
        "word,ward\ncord,card\n",
        "solution,noun\nbold,adjective\nfig,noun\nrun,verb\n",
        "you;noun\nwords;verb\nthere;noun\nsolution;noun\nif;verb\n",
        "solution, apple, bay, no, crane\nname, fig, ox, pear, answer\nyak, emu, gnu, elk, bee\n",
        '["solution", "apple", "brave", "crane"]',
    ],
)
def test_a_word_that_could_be_a_label_is_kept_where_it_fits_in(text):
    reading = read(text)
    assert text.lstrip('["').startswith(reading.in_order[0]) and not reading.skipped


def test_a_hunspell_file_is_known_however_late_its_flags_and_its_count_is_no_word():
    stems = [a + b + c for a in "bcdfghjklmn" for b in "aeiouyàéíóú" for c in "prstvwxzñçl"]
    reading = read(f"{len(stems) + 3}\n2\n2nd\n" + "\n".join(stems) + "\nrosa/S\n")
    assert reading.in_order == ["2", "2nd", *stems, "rosa"]
    assert [entry.reason for entry in reading.skipped] == ["is the count of the entries"]


def test_a_list_of_numbers_does_not_begin_with_a_count():
    assert read("3\n5\n7\n9\n").in_order == ["3", "5", "7", "9"]


def test_the_graphbase_gives_every_word_with_its_default_weight():
    reading = read("* File\nblank*12,3,,4\nblink+2\nbrine\nbrink ,,2\nprink*\n* End of file\n")
    assert reading.in_order == ["blank", "blink", "brine", "brink", "prink"]
    assert reading.wordlist.counts == (100 + 48 + 6 + 4, 10 + 8, 0, 4, 100)


def test_counts_are_kept_across_arrays_and_a_word_without_one_is_the_rarest():
    value = {
        "easy": [{"word": "fig", "freq": 9}],
        "hard": ["plum"],
        "more": [{"word": "ox", "freq": 2}],
    }
    wordlist = read(json.dumps(value)).wordlist
    assert dict(zip(wordlist.words, wordlist.counts, strict=True)) == {"ox": 2, "fig": 9, "plum": 0}


PAIRS = rows("{w},le{w},{i}0", "English,French,Count")
FRENCH = [f"le{word}" for word in WORDS]


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        (PAIRS, "French", FRENCH),
        (PAIRS, " french ", FRENCH),
        (PAIRS, 2, FRENCH),
        (rows("{w},le{w}"), "2", FRENCH),
        (rows("{w},le{w}", "tamazight,kabyle"), "kabyle", FRENCH),
        ("cold,warm\nbold,meek\n", 1, ["cold", "bold"]),
        ("cold,chilly\nbold,daring\n", "all", ["cold", "chilly", "bold", "daring"]),
        (rows("{w}", "fruit"), "fruit", WORDS),
        (rows("{w}"), 1, WORDS),
        (json.dumps(records(lambda w: {"word": w, "fr": f"le{w}"})), "fr", FRENCH),
        (json.dumps({"easy": FIRST, "hard": REST}), "hard", REST),
        (json.dumps({"5": FIRST, "2": REST}), 2, REST),
        (json.dumps({"words": FIRST, "tags": REST}), "all", WORDS),
        (json.dumps({word: ["a fruit"] for word in WORDS}), "key", WORDS),
        (GAME, "colours", ["red", "green"]),
    ],
)
def test_the_user_may_choose_the_column(text, column, words):
    assert read(text, column).in_order == words


def test_a_chosen_column_keeps_the_counts():
    assert sorted(read(PAIRS, "French").wordlist.counts) == [10, 20, 30, 40, 50, 60]


@pytest.mark.parametrize("text", [PAIRS, rows("{w},le{w},x{i}", "Word,Word,"), GAME])
def test_every_column_on_offer_can_be_chosen_and_begins_as_shown(text):
    columns = [column for column in read(text).columns if column.example.isalnum()]
    assert len(columns) == 3
    assert [read(text, c.name).in_order[0] for c in columns] == [c.example for c in columns]


@pytest.mark.parametrize(
    ("text", "column", "way_out"),
    [
        (PAIRS, "German", r"no column 'German'; choose from English \(plum\), French \(leplum\)"),
        (PAIRS, 4, "no column '4'"),
        (PAIRS, 0, "no column '0'"),
        (rows("{w}"), 2, "it has only one"),
        (json.dumps({"easy": FIRST, "hard": REST}), "medium", r"choose from easy \(plum\), hard"),
        (json.dumps({word: ["a fruit"] for word in WORDS}), None, "choose the column 'key'"),
    ],
)
def test_a_column_that_is_not_there_is_refused_with_those_that_are(text, column, way_out):
    with pytest.raises(InputError, match=way_out) as raised:
        read(text, column)
    assert raised.value.field == "column"


def test_arrays_that_were_left_out_are_named():
    assert "from the array word_list, and not from colours." in read(GAME).notices[0]


def test_source_code_is_never_run(tmp_path):
    assert read(f"open({str(tmp_path / 'ran')!r}, 'w')\nwords = [{QUOTED}]").in_order == WORDS
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"words = [{QUOTED}", "line 1 is never closed"),
        ("def play():\n    return open('words.txt').read()\n", "source code with no array"),
        ("words = " + "[" * 1000, "deep"),
        ("{\\rtf1\\ansi plum\\\nfig}", "RTF"),
    ],
)
def test_a_file_with_no_whole_list_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize("text", ["w = [" + "'ab'," * 102, "w = '" + "ab " * 102 + "'.split()"])
def test_too_many_entries_in_source_code_are_refused(monkeypatch, text):
    monkeypatch.setattr(findings, "MAX_ENTRIES", 100)
    with pytest.raises(TooLargeError):
        read(text)


def test_code_past_its_limit_is_refused_but_plain_words_hardly_count(monkeypatch):
    monkeypatch.setattr(literals, "_MAX_TOKENS", 100)
    assert read("w = [" + "'ab', " * 500 + "]").wordlist.words == ("ab",)
    with pytest.raises(TooLargeError):
        read("w = ['ab']\n" + "n += 1\n" * 30)


@pytest.mark.parametrize("first", ["Stonefruit", "text"])
def test_a_first_line_that_may_be_a_header_is_kept_with_a_notice(first):
    assert f"{first}, was read as a word" in read(rows("{w}", first)).notices[0]


def test_groups_of_one_size_are_not_taken_for_a_tables_rows():
    assert read(json.dumps([FRENCH, WORDS])).in_order == FRENCH + WORDS


def test_invisible_characters_are_dropped_from_words():
    words = ["گل\u200cها", "co\u00adop", "\u200fسال"]
    for wordlist in (
        read("\n".join(words)).wordlist,
        read(json.dumps(words)).wordlist,
        WordList.of(words, strict=True),
    ):
        assert set(wordlist.words) == {"گلها", "coop", "سال"}


def test_every_file_that_was_once_misread_reads_as_its_readme_says():
    folder = shared_path("misread")
    table = [line.split("|") for line in (folder / "README.md").read_text().splitlines()]
    listed = {
        row[1].strip(" `"): row[2].split() for row in table if len(row) == 4 and "`" in row[1]
    }
    counted = {"hunspell-count.dic": 12, "hunspell-late-flags.dic": 1104, "joiners.txt": 4}
    assert len(listed) >= 15
    for name, words in listed.items():
        found = sorted(read_wordlist((folder / name).read_bytes()).wordlist.words)
        assert len(found) == counted[name] if name in counted else found == words, name
