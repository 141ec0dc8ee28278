"""A file gives its words or a refusal, and an ordinary file is never refused."""

import gzip
import json
import plistlib
import random

import pytest

from tests.shared import shared_path
from tests.unit.lists.test_spreadsheets import xlsx, zipped
from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists import findings
from wordswarm.lists.default import default_wordlist
from wordswarm.lists.reader import read_wordlist

MEANINGS = {
    "plum": "a soft fruit with a stone",
    "quince": "hard, yellow and sour",
    "fig": "the fruit of a wide tree",
    "damson": "a small plum",
    "pear": "it is wider at the base",
    "medlar": "eaten when it is nearly rotten",
    "lime": "citrus",
    "date": "from a palm",
}
WORDS = list(MEANINGS)
PHRASES = ["a few", "bay leaf", "crab apple", "he'd", "co-op", "St. Ann's lace", "well, well"]


def rows(template, above="", below="", words=WORDS, end="\n"):
    """A line for each word `w`, with its meaning `m`, its number `i` and its level `k`."""
    meanings = list(MEANINGS.values())
    lines = (
        template.format(w=w, W=w.upper(), m=meanings[i % 8], i=i + 1, k=["hard", "easy"][i % 2])
        for i, w in enumerate(words)
    )
    return above + "".join(line + end for line in lines) + below


def halves(template, words):
    middle = len(words) // 2
    return template(words[:middle], "Soft") + template(words[middle:], "Hard")


def read(content, column=None):
    return read_wordlist(content.encode() if isinstance(content, str) else content, column=column)


def lined(template, above="", below=""):
    return lambda words: rows(template, above, below, words)


def plist(make, form):
    return lambda words: plistlib.dumps(make(words), fmt=form, sort_keys=False)


ANDROID = """<?xml version="1.0" encoding="utf-8"?>
<resources xmlns:tools="http://schemas.android.com/tools">
  <string name="app_name">Gallows</string><string name="start">Start</string>
  <string-array name="difficulty_levels"><item>Easy</item><item>Hard</item></string-array>
  <plurals name="n"><item quantity="one">try</item><item quantity="other">tries</item></plurals>
  <!-- <item>hidden</item> --><string-array name="fruit" tools:ignore="x">
"""
ANKI = "#separator:tab\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n"
PLISTS = {
    "an array": list,
    "under a key": lambda words: {"title": "Fruit", "version": 2, "on": True, "words": words},
    "records": lambda words: [{"hint": "a fruit", "id": 7, "word": word} for word in words],
    "by level": lambda words: {"easy": words[:3], "hard": words[3:]},
    "meanings": lambda words: dict.fromkeys(words, "a fruit"),
}
MARKS = [":", ": ", " : ", "=", " = ", "~", " - ", " – ", "—", " -- ", "::", " => ", " -> ", "→"]
MARKS += ["#", "*", "^", "@", "|", ";", "\t", " / ", "§", "：", "    ", "%%", "_", "&"]
ORDINARY = {
    **{f"parted by {mark!r}": lined(f"{{w}}{mark}{{m}}") for mark in MARKS},
    **{f"plist, {n}": plist(make, plistlib.FMT_XML) for n, make in PLISTS.items()},
    **{f"binary plist, {n}": plist(make, plistlib.FMT_BINARY) for n, make in PLISTS.items()},
    "plain": lined("{w}"),
    "counted": lined("{w} {i}7"),
    "word, part of speech and count": lined("{w} {k} {i}7"),
    "numbered meanings": lined("{i}. {w}: {m}", "My fruit\n\n"),
    "a mark twice": lined("{w}:{m}:{k}"),
    "a mark under a header": lined("{k}~{w}", "level~word\n"),
    "properties": lined("word{i}={w}"),
    "markdown": lined("- **{w}**: {m}", "# Fruit\n"),
    "a part of speech": lined("{w} n. {m}"),
    "a meaning in brackets": lined("{w} ({m})"),
    "a word game's dictionary": lined("{w} {m} [n -S]"),
    "under headings": lambda words: halves(lambda ws, c: rows("{w}", f"{c}:\n", "\n", ws), words),
    "synonyms": lined("{w}: un{w}, re{w}"),
    "synonyms after a tab": lined("{w}\tun{w}; re{w}; de{w}"),
    "terse meanings": lined("{w} = un{w} re{w} de{w}"),
    **{
        f"under capitals: {form!r}": lambda words, form=form, between=between: halves(
            lambda some, name: form.format(name, between.join(some)), words
        )
        for form, between in [
            ("{}\n{}\n\n", "\n"),
            ("{}\n- {}\n", "\n- "),
            ("{}\n----\n{}\n", "\n"),
            ("{}\n{}\n\n", ", "),
        ]
    },
    "settings above": lined("{i}={w}", "[General]\nname=Fruit\n[Words]\n"),
    "tags above": lined("  - {w}", "tags:\n  - daily\nwords:\n"),
    "keys": lined('<entry key="{w}">{m}</entry>', "<properties>", "</properties>"),
    "a body": lined("<entry><orth>{w}</orth></entry>", "<TEI><body>", "</body></TEI>"),
    "one element": lined("{w}", "<words>\n", "</words>"),
    "android, beside settings": lined(
        "<item>{w}</item>",
        ANDROID,
        "".join(
            f'</string-array><string-array name="{name}"><item>Dark</item><item>Quit</item>'
            for name in ("pref_theme", "sound_values", "menu", "levels", "word_types")
        )
        + "</string-array></resources>",
    ),
    "a zip made by Windows": lambda words: zipped({"a\\": "", "a\\b.txt": "\n".join(words)}),
    "elements": lined("<word>{w}</word>", "<words><title>Fruit</title>", "</words>"),
    "a pasted piece": lined("<item>{w}</item>"),
    "attributes": lined('<e level="{k}" id="w{i}" word="{w}" hint="{m}"/>', "<a>", "</a>"),
    "values": lined('<word id="{i}" value="{w}">{m}</word>', "<a>", "</a>"),
    "text beside attributes": lined('<w f="{i}7" flags="{k}">{w}</w>', "<a>", "</a>"),
    "namespaces": lined(
        "<g:entry>\t<g:level>{k}</g:level><g:word><![CDATA[{w}]]></g:word>"
        "<hint>{m}</hint><hint>ripe</hint></g:entry>",
        '<?xml version="1.0"?>\n<!-- mine -->\n<g:game xmlns:g="urn:g" xmlns="urn:h">',
        "</g:game>",
    ),
    "nested": lined(
        "<word>\n\t<info><level>{k}</level></info>\n\t<text> {w} </text><tag>ripe</tag>"
        "<tag>sweet</tag></word>",
        "<game><words>",
        "</words></game>",
    ),
    "categories": lambda words: "<game>{}</game>".format(
        halves(lambda ws, c: rows("<item>{w}</item>", f'<set name="{c}">', "</set>", ws), words)
    ),
    "fields": lined(
        '<row><field name="level">{k}</field><field name="word">{w}</field></row>', "<t>", "</t>"
    ),
    "entities": lined(
        "<e><word>{w}</word><pos>&n;</pos></e>", '<!DOCTYPE a [<!ENTITY n "noun">]><a>', "</a>"
    ),
    "android": lined("    <item>{w}</item>", ANDROID, "</string-array></resources>"),
    "anki": lined(
        '"#a{i}&"\tBasic\tFruit\t"<span style=""color: red;"">{w}</span>&nbsp;[sound:{w}.mp3]"'
        '\t"<div>{m}</div>\n<br>more"\t{k}',
        ANKI + "#tags column:6\n",
    ),
    "anki, by semicolons": lined("{m};<b>{w}</b><br>", "#separator:Semicolon\n#html:true\n"),
    "anki, saved again": lined("<b>{w}</b>;{m}", "#separator:tab\n"),
    "quoted dates": lined('"{i}/1/2024","{w}"', '"Date","Word"\n'),
    "a short column": lined("{k},{w}", "level,word\n", "easy,\n" * 5),
    "anki, with no settings": lined("<b>{w}</b>\t<div>{m}</div>"),
    "a zip made by macOS": lambda words: zipped(
        {
            "fruit/": "",
            "fruit/.DS_Store": b"\0\0\0\1Bud1",
            "fruit/list.txt": "\n".join(words),
            "fruit/README.md": "Some fruit",
            "__MACOSX/fruit/._list.txt": b"\0\5\26\7",
        }
    ),
    "a zip of gzip": lambda words: zipped({"a.gz": gzip.compress(json.dumps(words).encode())}),
}
DOUBTFUL = {
    "meanings after a space": lined("{w} {m}"),
    "pairs after a space": lined("{w} le{w}"),
    "meanings after a hyphen": lined("{w}-{m}"),
    "meanings after a point": lined("{w}. {m}."),
    "bigrams": lined("very{w} {w} {i}7"),
    "sql": lined("INSERT INTO words VALUES ({i}, '{w}', '{m}');", "CREATE TABLE words (a, b);\n"),
    "a dump": lined("({i},'{w}'),", "-- dump\nSET NAMES utf8;\ninsert into `w` (a, b) values\n"),
    "calls": lined('  words.add("{w}");', "public class Words {\n", "}\n"),
    "calls in Go": lined('\tw = append(w, "{w}")', "package main\nfunc main() {\n", "}\n"),
    "bare calls": lined('add("{w}");'),
    "calls beside an array": lined('pool.append("{w}")', 'sizes = ["small", "large"]\npool = []\n'),
    "places": lined('w[{i}] = "{w}";'),
    "objects": lined('new Word("{w}", "{m}"),', 'String[] a = {"on", "off"};\nWord[] b = {', "};"),
    "records over lines": lined("- word: {w}\n  hint: {m}\n  level: {k}"),
    "fields over lines": lined("word: {w}\nhint: {m}\n"),
    "numbered fields": lined("word{i}={w}\nlevel{i}={k}"),
    "a web page": lined("<li>{w}</li>", "<html><li>Home</li><li>About</li><ul>", "</ul></html>"),
    "a web page's table": lined("<tr><td>{w}</td></tr>", "<t><tr><th>Name</th></tr>", "</t>"),
    "a shell script": lined("  {w}", "words=(\n", ")\nfor w in x\ndo\ndone\n"),
    "a program with numbers": lambda words: "size = (800, 600)\ndef play():\n    pass\n",
    "SQL Server": lined("INSERT [dbo].[W] ([Word]) VALUES (N'{w}')\nGO"),
    "named fields": lined("- name: {w}\n  clue: un{w}"),
    "bare fields": lined("{w}\nit is {m}\n{k}"),
    "a word with more in its cell": lined("to {w}\tun{w}"),
    "a sentence": lambda words: f"The {' and the '.join(words)}.",
    "classes in brackets": lambda words: halves(lambda ws, c: f"{c} ({', '.join(ws)})\n", words),
    "classes in attributes": lambda words: "<a>{}</a>".format(
        halves(lambda ws, c: f'<set name="{c}">{",".join(ws)}</set>', words)
    ),
    "many small classes": lambda words: "".join(
        f"{a}ers: {a} {b}\n" for a, b in zip(words[::2], words[1::2], strict=True)
    ),
    "cut short": lined("<w>{w}</w>", "<a>"),
    "two lists in a zip": lambda words: zipped({"a.txt": "\n".join(words), "b.txt": "other"}),
    **{
        f"classes by {mark!r} and {between!r}": lambda words, mark=mark, between=between: halves(
            lambda some, name: f"{name}{mark}{between.join(some)}\n", words
        )
        for mark in (": ", ":", "\t", " - ", " = ", ",")
        for between in (", ", ",", " ")
    },
}


@pytest.mark.parametrize("form", ORDINARY)
def test_an_ordinary_file_gives_its_words(form):
    assert read(ORDINARY[form](WORDS)).in_order == WORDS


@pytest.mark.parametrize("form", DOUBTFUL)
def test_a_doubtful_file_is_refused_with_a_way_out(form):
    with pytest.raises(InputError, match=r"one word on each line|not valid XML on line|one file"):
        read(DOUBTFUL[form](WORDS))


@pytest.mark.parametrize("seed", range(4))
def test_known_words_in_any_form_and_with_noise_give_those_words_or_a_refusal(seed):
    rng, known = random.Random(seed), default_wordlist().words
    for form, write in (ORDINARY | DOUBTFUL).items():
        words = rng.sample(known, rng.choice([8, 12, 40, 150]))
        content = write(sorted(words) if rng.random() < 0.5 else words)
        if noisy := isinstance(content, str) and rng.random() < 0.5:
            lines = content.splitlines()
            phrases = PHRASES[:-1] if "," in lines[0] else PHRASES  # the last is a row of CSV
            for noise in rng.sample(["", " ", "# mine", "-----", "?!", *phrases], 3):
                lines.insert(rng.randrange(len(lines) + 1), noise)
            content = rng.choice(["\n", "\r\n"]).join(lines).encode(rng.choice(["utf-8", "utf-16"]))
        try:
            assert set(read(content).in_order) == set(words), form
        except InputError:
            assert noisy or form in DOUBTFUL, form


@pytest.mark.parametrize("template", ["{w}", "{w} {i}7", "{w},{i}7", "{w}\t{m}", "{w}: {m}"])
@pytest.mark.parametrize("size", [8, 1500])
def test_phrases_are_skipped_whole_wherever_they_stand(template, size):
    words = list(default_wordlist().words[50_000 : 50_000 + size])
    phrases = [f"{a} {b}" for a in words[: size // 4] for b in ("tree", "leaf of it", "s-bend")] * 2
    for entries in (phrases + words, words + phrases, sorted(words + phrases)):
        reading = read(rows(template, words=entries))
        assert (set(reading.in_order), reading.skipped_count) == (set(words), len(phrases))


def test_the_whole_file_is_judged_and_the_first_line_that_does_not_fit_is_quoted():
    words = default_wordlist().words[50_000:51_200]
    tail = rows("x = {{{w}}};", words=words[:200]) + rows("<{w}>", words=words[:200])
    with pytest.raises(InputError, match=rf"line 1,201 \(x = .{words[0]}.\) holds .* the column"):
        read(rows("{w}", below=tail, words=words))


def test_a_chosen_column_is_obeyed():
    with pytest.raises(InputError, match="may be a phrase"):
        read("cold not warm at all\nbold very daring\n")
    assert read(rows("{w} {m}"), 1).in_order == WORDS
    assert read("Soft: plum, fig\nHard: pear, quince\n", 1).in_order == ["Soft", "Hard"]
    assert read("Word\nplum\nbay leaf\ncrab apple\nfig\n", "word").in_order == ["plum", "fig"]
    assert read(ORDINARY["attributes"](WORDS), "level").wordlist.words == ("easy", "hard")
    assert read(ORDINARY["android"](WORDS), "difficulty_levels").in_order == ["Easy", "Hard"]


def test_a_part_of_speech_is_no_member_of_a_class():
    assert read("bold\tdaring [adj]\nhole\tgap (n)\n").in_order == ["bold", "hole"]


def test_capitals_set_a_word_off_from_its_meaning():
    assert read(rows("{W} {m}")).in_order == [word.upper() for word in WORDS]


def test_a_workbook_in_a_zip_keeps_the_words_that_became_truths():
    book = xlsx(S=[["plum"], [True], [False]])
    assert read(zipped({"a/b.xlsx": book})).in_order == ["plum", "true", "false"]


@pytest.mark.parametrize(
    ("declared", "saved", "word"),
    [
        ("ISO-8859-1", "latin1", "fête"),
        ("ISO-8859-1", "utf-8", "fête"),
        ("windows-1251", "cp1251", "слива"),
        ("Shift_JIS", "shift_jis", "すもも"),
        ("UTF-16", "utf-16", "fête"),
        ("utf-16", "utf-8", "fête"),
    ],
)
def test_xml_is_read_in_its_own_encoding(declared, saved, word):
    text = f'<?xml version="1.0" encoding="{declared}"?><a><w>{word}</w><w>caf&#233;</w></a>'
    assert read(text.encode(saved)).in_order == [word, "café"]


def test_xml_reads_nothing_outside_itself_and_cannot_swell(tmp_path):
    def document(declarations, body="&a;"):
        return f"<!DOCTYPE l {declarations}><l><w>fig</w><w>{body}</w></l>"

    (path := tmp_path / "other").write_text('<!ENTITY eacute "secret">')
    assert read(document(f'SYSTEM "{path}"', "caf&eacute;")).in_order == ["fig", "café"]
    for entities in (f'<!ENTITY a SYSTEM "{path}">', '<!ENTITY b "x"><!ENTITY a "&b;&b;">'):
        with pytest.raises(InputError, match="entity a"):
            read(document(f"[{entities}]"))
    with pytest.raises(TooLargeError):
        read(document(f'[<!ENTITY a "{"x" * 20_000}">]', "&a;" * 20_000))
    assert read("<a>" * 5000 + "<w>fig</w><w>plum</w>" + "</a>" * 5000).in_order == ["fig", "plum"]


def test_a_property_list_that_swells_or_is_damaged_is_refused(monkeypatch):
    monkeypatch.setattr(findings, "MAX_ENTRIES", 1000)
    data = plistlib.dumps([[WORDS] * 20] * 20, fmt=plistlib.FMT_BINARY)
    with pytest.raises(TooLargeError):
        read(data)
    with pytest.raises(InputError, match="does not open"):
        read(data[:-9])


@pytest.mark.parametrize("stray", [b"\xe9", b"\x81", b"\xc3", b"\0"])
@pytest.mark.parametrize("above", [b"", b"\xef\xbb\xbf", b"fig\r\n" * 20_000], ids=len)
def test_a_damaged_byte_is_refused_by_its_line(stray, above):
    line = above.count(b"\n") + 3
    with pytest.raises(InputError, match=f"line {line:,} has a byte"):
        read(above + "fête\nplum\ncaf".encode() + stray + b"\npear\n")


@pytest.mark.parametrize("stray", [b"\xff", b"\xc3", b"\xba"])
def test_a_lone_byte_is_windows_1252_only_as_a_likely_letter(stray):
    with pytest.raises(InputError, match="line 2 has a byte"):
        read(b"fig\nplum" + stray + b"\npear\n")
    assert read(b"fig\ncaf\xe9\n").in_order == ["fig", "café"]


def test_every_hard_list_gives_what_its_readme_says():
    folder = shared_path("hard-lists")
    trees = {"acorn", "birch", "cedar", "larch", "maple", "olive", "rowan", "thorn"}
    causes = {
        "calls.java": "by a call",
        "categories.txt": "Broadleaf: .* a class",
        "inserts.sql": "SQL",
    }
    causes["stray-byte.txt"] = "line 9"
    paths = [path for path in folder.iterdir() if path.name != "README.md"]
    assert len(paths) >= 14
    for path in paths:
        if path.name in causes:
            with pytest.raises(InputError, match=causes[path.name]):
                read(path.read_bytes())
        else:
            truths = {"true", "false"} if path.suffix == ".xlsx" else set()
            assert set(read(path.read_bytes()).in_order) == trees | truths, path.name
