"""XML, Android's string arrays and Apple's property lists. Nothing outside the file is read."""

import html
import plistlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists.findings import ONE_ON_EACH_LINE, Findings, check_size
from wordswarm.lists.forms.arrays import array, arrays_in, read_arrays
from wordswarm.lists.forms.file import File
from wordswarm.lists.tables import labels
from wordswarm.lists.tables.parts import Part
from wordswarm.lists.tables.shape import unquoted
from wordswarm.lists.text import check_bytes

Record = dict[str, str]
_OPENING = re.compile(r"\s*+(<\?xml\s[^>]*>)?\s*+(?=<[\w!?])")
_INLINE = {"b", "i", "u", "em", "strong", "span", "font", "g"}
_CELLS = {"field", "column", "col", "cell", "td"}  # of one record, although they repeat
_OWN_NAMES = ("name", "value", "text", "key")  # attributes that say what an element is


def read(file: File, findings: Findings) -> str | None:
    if not (opening := _OPENING.match(file.text)) or not re.search("</|/>", file.text):
        return None
    check_size(file.text.count("<") // 2)
    text = "\n" * opening[0].count("\n") + file.text[opening.end() :]  # it is decoded already
    if re.search(r"<plist\b", text[:1000]):
        return read_plist(f'<?xml version="1.0"?>{text}'.encode(errors="replace"), findings)
    if re.search(r"(?i)<(html|svg|workbook|th)\b|^\s*<body", text[:1000]):
        raise InputError(f"the file is a web page or another document; {ONE_ON_EACH_LINE}")
    root = _parsed(text if "<!DOCTYPE" in text else f"<list>{text}</list>")  # it may be a piece
    if android := bool(re.search("<resources|<string-array", text[:5000])):
        found = (it for it in root.iter() if it.tag in ("string-array", "array"))
        arrays = arrays_in([(it.get("name", ""), list(map(_text, it))) for it in found], None)
    else:
        whole = [(it.tag, _text(it).split("\n")) for it in root.iter("words")]
        arrays = list(_arrays(root)) or arrays_in(whole, None)
    if not arrays:
        raise InputError(f"the XML has no array, and no element that repeats; {ONE_ON_EACH_LINE}")
    read_arrays(arrays, findings)
    return "Android string arrays" if android else "XML"


def read_plist(data: bytes, findings: Findings) -> str:
    def plain(value: object) -> object:
        """As JSON is read. A binary file may use one array many times, so each use is counted."""
        check_size(next(met))
        if isinstance(value, dict):
            return {str(key): plain(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(plain, value))
        return str(value)[:200] if type(value) in (str, int, float) else None

    met = count()
    try:
        value = plain(plistlib.loads(data))
    except TooLargeError:
        raise
    except Exception as error:  # plistlib lets many kinds through
        raise InputError(f"the file is a property list that does not open ({error})") from error
    read_arrays(arrays_in([("", value)], findings.chosen), findings)
    return "property list"


def _parsed(text: str) -> Element:
    """The tree, with no prefix or closing number in its names: `<a:word1>` is a `word`."""

    def start(tag: str, attributes: dict[str, str]) -> None:
        kept = {k.rpartition(":")[2]: v for k, v in attributes.items() if not k.startswith("xml")}
        tree.start(tag.rpartition(":")[2].rstrip("0123456789"), kept)

    def declared(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or re.search("[&<]", value):
            raise InputError(f"the XML's entity {name[:60]} is not plain text; write it out")
        check_bytes(len(value) * uses)

    parser, tree, uses = expat.ParserCreate(), TreeBuilder(), text.count("&")
    parser.buffer_text = parser.specified_attributes = True
    parser.StartElementHandler, parser.EndElementHandler = start, tree.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = tree.data, declared
    parser.SkippedEntityHandler = lambda name, _: tree.data(html.unescape(f"&{name};"))
    try:
        parser.Parse(text.encode(errors="replace"), True)
    except expat.ExpatError as error:
        cause = f"on line {error.lineno:,}: {expat.ErrorString(error.code)}"
        raise InputError(f"the list begins as XML, but is not valid XML {cause}") from error
    return tree.close()


def _arrays(root: Element) -> Iterator[Part]:
    """An element that has siblings of its name is a record, and takes in the others below it."""
    groups: defaultdict[tuple[str, str], list[Record]] = defaultdict(list)
    holders, level = set(), [(root, outside := Record())]
    while level:
        below, twins = [], (Counter(it.tag for it in parent) for parent, _ in level)
        repeated = {tag for tags in twins for tag in tags if tags[tag] > 1} - _CELLS
        for parent, outer in level:
            for place, element in enumerate(parent):
                record = outer
                if element.tag in repeated or (element.tag == "word" and outer is outside):
                    holders.add(parent.tag)
                    groups[parent.get("name", parent.tag), element.tag].append(record := {})
                for key, value in _fields(element, place, nested=record is outer):
                    record.setdefault(key, value)
                below += [(element, record)] * bool(len(element))
        level = below
    for (name, tag), records in groups.items():
        named = tag == "word" or any(map(labels.names_words, records[0]))
        remarks = any(map(labels.names_remarks, (tag, f"{tag}s")))
        yield array(name, records, 2 * named or tag == "entry" or -2 * remarks or -(tag in holders))


def _fields(element: Element, place: int, nested: bool) -> Iterator[tuple[str, str]]:
    own = next(filter(None, map(element.get, _OWN_NAMES)), "")
    if element.tag in _CELLS:
        yield element.get("name", str(place + 1)), _text(element)
    elif text := _text(element):
        yield "text" if own else element.tag, text
    elif own and nested:
        yield element.tag, own
    yield from element.items() if element.tag not in _CELLS else ()


def _text(element: Element) -> str:
    """Its own text, with any that is only set in bold or the like."""
    styled = len(element) == 1 and element[0].tag in _INLINE and not len(element[0])
    return unquoted("".join(element.itertext()) if styled else element.text or "")
