import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.shared import shared_path
from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists import findings, text
from wordswarm.lists.reader import read_wordlist
from wordswarm.lists.wordlist import WordList

COUNTS = {"bold": 900, "cat": 5200, "dold": 1, "hold": 1232400, "holes": 2400, "sold": 3100}
WORDS = list(COUNTS)
PRIMES = ["10007", "10009", "10037", "10039", "10061", "10067"]


def read(content, encoding=None):
    return read_wordlist(content.encode() if isinstance(content, str) else content, encoding)


def lines(template, heading="", end="\n"):
    rows = enumerate(COUNTS.items(), start=1)
    return heading + "".join(template.format(i=i, w=w, n=n) + end for i, (w, n) in rows)


PLAIN = {
    "windows": lines("{w}", "\ufeff", "\r\n"),
    "old mac": lines("{w}", end="\r"),
    "reversed, with repeats": "\n".join(WORDS[::-1] * 2),
    "padded and spaced out": lines(" {w}\u00a0\t", end="\n\n"),
    "dos end of file": lines("{w}") + "\x1a",
    "two files joined": lines("{w}", "\ufeff") + lines("{w}", "\ufeff"),
    "comments": lines("{w} # a note", "# mine\n// yours\n"),
    "title": lines("{w}", "My list, 2nd edition\n"),
    "one-word title": lines("{w}", "Favourites\n\n"),
    "underlined title": lines("{w}", "My words\n========\n"),
    "header": lines("{w}", "Word\n"),
    "lower-case header": lines("{w}", "word\n"),
    "title and header": lines("{w}", "Club list 2024\n\nWords\n"),
    "count line": lines("{w}", "6\n"),
    "quoted": lines('"{w}"', '"Word"\n'),
    "trailing separators": lines("{w};;", "Word;;\n"),
    "source code": lines("  '{w}',"),
    "python": repr(WORDS),
    "numbered": lines("{i}. {w}"),
    "numbered with brackets": lines("{i}) {w}"),
    "bullets": lines("- {w}", "# Words\n"),
    "data frame": lines("{i},{w}", ",word\n"),
    "lengths": "word,length\n" + "".join(f"{w},{len(w)}\n" for w in WORDS),
    "one line": ", ".join(WORDS),
    "one line of spaces": " ".join(WORDS),
    "one line under a title": "Some words of mine\n" + ";".join(WORDS),
    "spaces under a title": "Some words of mine\n\n" + " ".join(WORDS),
    "wrapped": "bold cat dold\nhold holes sold\n",
    "wrapped with commas": "bold, cat, dold, hold,\nholes, sold\n",
    "columns": "bold\thold\ncat\tholes\ndold\tsold\n",
    "definitions": lines("{w}\ta thing, or two [n]", "Word\tMeaning\n"),
    "definitions after a space": lines("{w} a thing, or two [n -S]", "Club words (2019).\n\n"),
    "definitions after a colon": lines("{w}: a thing"),
    "definitions over lines": lines('{w},"a thing,\nor\ntwo"', "word,definition\n"),
    "a stray quote": lines('{w}\t"a thing'),
    "parts of speech": lines("{w},noun"),
    "word in the second column": lines("noun,{w}", "pos,word\n"),
    "hunspell": lines("{w}/AB po:noun", "6\n"),
    "json": json.dumps(WORDS, indent=2),
    "json in a fence": f"```json\n// mine\n{json.dumps(WORDS)}\n```\n",
    "json under a key": json.dumps({"name": "mine", "words": WORDS}),
    "json as a set": json.dumps(dict.fromkeys(WORDS, 1)),
    "json objects": json.dumps([{"word": word} for word in WORDS]),
    "gzip": gzip.compress(lines("{w}").encode("utf-16")),
}
COUNTED = {
    "spaces": lines("{w} {n}"),
    "spaces under a header": lines("{w} {n}", "word count\n"),
    "spaces under a title": lines("{w} {n}", "word list\n"),
    "uniq -c": lines("{n:8} {w}"),
    "tabs": lines("{w}\t{n}"),
    "colons": lines("{w}: {n}"),
    "csv": lines("{w},{n}", "word,count\n"),
    "quoted csv": lines('"{w}","{n:,}"', 'sep=,\n"Word","Count"\n'),
    "unquoted thousands": lines("{w};{n:,}"),
    "points for thousands": lines("{w};{n:,}", "Wort;Anzahl\n").replace(",", "."),
    "spaces for thousands": lines("{w}\t{n:,}").replace(",", "\u202f"),
    "decimal commas": lines("{w};{n},0", "Terme;Nombre\n"),
    "exponents": lines("{w},{n:e}"),
    "count first": lines("{n},{w}", "frequency,word\n"),
    "ranks and counts": lines("{i},{w},noun,{n}", "Rank,Word,POS,Frequency\n"),
    "numbered rows": lines("{i} {w} {n}"),
    "margins": lines(",{w},{n},", "Club list,,,\nExported,2024-01-02,,\n,,,\n,Word,Count,\n"),
    "total": lines("{w},{n}", "word,count\n") + f"Total,{sum(COUNTS.values())}\n",
    "repeated header": lines("{w},{n}", "word,count\n") * 2,
    "markdown": lines("| {w} | {n} |", "| Word | Count |\n| --- | --- |\n"),
    "json object": json.dumps(COUNTS),
    "json pairs": json.dumps(list(COUNTS.items())),
    "json objects": json.dumps([{"freq": n, "word": w} for w, n in COUNTS.items()]),
}


@pytest.mark.parametrize("form", PLAIN)
def test_a_plain_list_reads_the_same_in_any_form(form):
    wordlist = read(PLAIN[form]).wordlist
    assert (set(wordlist.words), wordlist.counts) == (set(WORDS), None)
    assert wordlist.digest == WordList.of(WORDS).digest


@pytest.mark.parametrize("form", COUNTED)
def test_a_table_keeps_its_counts_in_any_form(form):
    wordlist = read(COUNTED[form]).wordlist
    assert dict(zip(wordlist.words, wordlist.counts or (), strict=False)) == COUNTS
    assert wordlist.digest == WordList.of(COUNTS).digest


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(PRIMES),
        " ".join(PRIMES),
        "primes\n" + "\n".join(PRIMES),
        "10007 10009 10037\n10039 10061 10067\n",
        json.dumps(list(map(int, PRIMES))),
        "".join(f"{prime},{7 * i % 5}\n" for i, prime in enumerate(PRIMES)),
    ],
)
def test_a_list_of_numbers_is_a_list_of_words(content):
    assert list(read(content).wordlist.words) == PRIMES


@pytest.mark.parametrize(
    "words",
    [
        ["word", "ward", "cord"],
        ["words", "about", "which", "there", "their", "would", "other"],
        ["Aaron", "aardvark", "abacus"],
        ["abc", "ABC", "abd"],
        ["ABC", "abc"],
        ["0", "1", "a", "b", "c"],
        ["00", "0a", "a0", "aa", "ab", "ba", "bb"],
        [f"{number:04}" for number in range(1500)],
        ["किताब", "घर", "кот", "中文"],
    ],
)
def test_words_that_look_like_something_else_are_kept(words):
    for separator in ("\n", ","):
        assert set(read(separator.join(words)).wordlist.words) == set(words)


def test_a_json_entry_that_is_not_text_is_counted():
    reading = read('["bold", null, "cold", true, "hold"]')
    assert (reading.wordlist.words, reading.skipped_count) == (("bold", "cold", "hold"), 2)


def test_a_counted_word_is_not_taken_for_a_header_or_a_total():
    assert "word" in read("word 9\ncat 3\ndog 2\nbat 1\n").wordlist.words
    assert "total" in read("bold 9\ncold 7\ntotal 3\n").wordlist.words


def test_ranks_make_the_first_word_commonest():
    wordlist = read("rank,word\n1,the\n2,and\n3,for\n").wordlist
    ranked = sorted(zip(wordlist.counts, wordlist.words, strict=True), reverse=True)
    assert [word for _, word in ranked] == ["the", "and", "for"]


def test_a_word_without_a_count_is_kept_as_the_rarest():
    reading = read("word,count\nbold,\ncold,5\ndold,#REF!\nhold,7\nsold,9\ntold,2\n")
    assert reading.wordlist.counts == (0, 5, 0, 7, 9, 2)
    assert any("no count" in notice for notice in reading.notices)


def test_a_phrase_among_counts_is_not_cut_to_its_first_word():
    for content in ("bold 9\nice cream 5\ncold 7\nhold 2\n", "9 bold\n5 ice cream\n7 cold\n2 hold"):
        reading = read(content)
        assert (reading.wordlist.words, reading.skipped_count) == (("bold", "cold", "hold"), 1)


def test_whatever_is_skipped_is_counted_with_its_line_and_reason():
    reading = read(f"bold\nco-op\n\ncold\nice cream\nhold\n{'a' * 65}\nsold\nx\x1b[2J\nm²\n")
    assert [(entry.line, entry.reason) for entry in reading.skipped] == [
        (2, "holds '-'"),
        (5, "holds a space"),
        (7, "is longer than 64 letters"),
        (9, "holds '\\x1b'"),
        (10, "holds '²'"),
    ]
    assert reading.skipped[3].text == "x\\x1b[2J"
    assert "Skipped 5" in reading.notices[-1]


def test_only_the_first_skips_are_kept_but_all_are_counted():
    reading = read("bold\nco-op\n" * 2500)
    assert (len(reading.skipped), reading.skipped_count) == (1000, 2500)


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        ("cold,chilly\nbold,daring\n", "column 1; the rest of each line was not used"),
        ("cold,warm\nbold,meek\n", "Every entry on every line"),
        ("word\nhope\nbold\n", "if it is a header, put # before it"),
    ],
)
def test_a_doubtful_reading_is_announced(content, notice):
    assert notice in read(content).notices[0]


def test_a_game_so_far_keeps_its_order_and_repeats():
    assert read("moon\nmoan\nmean\nmoan\n").in_order == ["moon", "moan", "mean", "moan"]


def test_a_clean_list_brings_no_notice():
    assert read(lines("{w}")).notices == ()


@pytest.mark.parametrize(("codec", "name"), [("utf-16", "UTF-16"), ("cp1252", "Windows-1252")])
def test_an_encoding_other_than_utf8_is_named(codec, name):
    reading = read("été\noù\ncœur\n".encode(codec))
    assert reading.wordlist.words == ("où", "été", "cœur")
    assert name in reading.notices[0]


def test_any_other_encoding_can_be_named():
    assert read("кот\nкит\n".encode("cp1251"), "windows-1251").wordlist.words == ("кит", "кот")


def test_a_file_in_capitals_is_marked_with_a_notice():
    reading = read("STRAßE\nBÄR\n")
    assert reading.wordlist.capitals
    assert "capitals" in reading.notices[0]
    assert not read("BAR\nbor\n").wordlist.capitals


@pytest.mark.parametrize(
    ("content", "encoding", "cause"),
    [
        (b"", None, "is empty"),
        (b" \n\n", None, "is empty"),
        (b"# nothing\n", None, "no words"),
        (b"word,count\n", None, "no words"),
        (b"Date,Word\n", None, "no words"),
        (b"word,count\n,900\n,5200\n", None, "no words"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "binary"),
        (b"PK\x03\x04bold", None, "damaged gzip or zip"),
        ("bold\n".encode("utf-16-le"), None, "name its encoding"),
        (gzip.compress(b"bold\n", mtime=0)[:-6], None, "damaged gzip"),
        (b'["bold", "cold"', None, "not valid JSON"),
        (b"[" * 100_000, None, "not valid JSON"),
        (b"b\xe4r", "utf-8", "byte 2"),
        (b"bold", "klingon", "not a text encoding"),
        (b"bold", "hex", "not a text encoding"),
        (b"bold", "punycode", "not a text encoding"),
        (b"bold", "a\0\ud800".encode("utf-8", "surrogatepass").decode("latin1"), "not a text"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_file_that_is_no_list_is_refused_with_the_cause(content, encoding, cause):
    with pytest.raises(InputError, match=cause):
        read(content, encoding)


def test_a_gzip_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(text, "MAX_LIST_BYTES", 1000)
    assert read(gzip.compress(b"abc\n" * 250)).wordlist.words == ("abc",)
    with pytest.raises(TooLargeError):
        read(gzip.compress(b"abc\n" * 251))


@pytest.mark.parametrize("unit", ["ab\n", "ab\r", "ab,", "ab ", "ab,cd,ef\n" * 3, '["ab",'])
def test_too_many_entries_are_refused(monkeypatch, unit):
    monkeypatch.setattr(findings, "MAX_ENTRIES", 100)
    with pytest.raises(TooLargeError):
        read(unit * 102)


PIECES = [*"\n\n\n\r\t ,,;|\"'[]{}:#/.-\u0301", "word", "Count", "rank", "Total", "bold", "Ab"]
PIECES += [
    "1",
    "2",
    "1,234",
    "1e99",
    "9" * 400,
    "=",
    "(",
    ")",
    "*",
    "+",
    ".split()",
    "def f(",
    '"words":',
    "null",
    "`",
    "+2AA-",
    "\\ud800",
    "é",
    "٣",
    "²",
]


@settings(max_examples=600)
@given(
    st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode),
    st.none() | st.sampled_from(["utf-8", "utf-7", "utf-32", "latin1"]) | st.text(max_size=4),
)
def test_any_bytes_give_a_sound_list_or_an_input_error(data, encoding):
    try:
        reading = read(data, encoding)
    except InputError as error:
        assert str(error).encode()
        return
    wordlist = WordList.from_bytes(reading.wordlist.to_bytes())
    assert WordList.of(wordlist.words, strict=True).words == wordlist.words
    assert json.dumps(
        [wordlist.counts, reading.notices], allow_nan=False, ensure_ascii=False
    ).encode()


def test_every_shared_input_reads_as_its_readme_says():
    paths = [path for path in shared_path("inputs").iterdir() if path.name != "README.md"]
    assert len(paths) >= 15
    for path in paths:
        wordlist = read(path.read_bytes()).wordlist
        umlauts = path.name.startswith("umlauts")
        expected = "bar bor bär für tor tür" if umlauts else "bold cold dold hold hole hope sold"
        assert " ".join(wordlist.words).lower() == expected, path.name
        assert bool(wordlist.counts) == (path.name in ("counts.txt", "spreadsheet.csv"))
