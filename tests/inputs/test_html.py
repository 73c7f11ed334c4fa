import random
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finnum.errors import InputError, LimitError
from finnum.inputs.html import parse_html
from finnum.inputs.html_selectors import MAX_COMPOUND_SELECTORS
from finnum.inputs.plain_text import parse_plain_text
from finnum.limits import MAX_HTML_ATTRIBUTES

CASES = Path(__file__).parent / "cases"


def get_text(source):
    return parse_html(source.encode()).text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("$2.<span>25</span><b> </b>mil&shy;lion&#8203;.", "$2.25 million."),
        ("<div>5</div><div>000</div>", "5\n\n000"),
        ("A\nB<br>C<br><br>D", "A B\nC\n\nD"),
        ("<p style='white-space:pre-wrap'>A\nB</p>", "A\nB"),
        ("<span style='display:block'>5</span>6", "5\n\n6"),
        ("4<div style='display:inline'>1</div>0", "410"),
        ("<div style='display:flex'><span>5</span><span>%</span></div>", "5 %"),
        ("1.<font style='padding-left:14pt'>2026</font>", "1. 2026"),
        ("<ul><li><p>A</p><p>B</p><li></ul>C", "• A\n\nB\n\nC"),
        ("<html><p>A</p></html><html><p>B</p></html>", "A\n\nB"),
        ("<head><title/><script src='a.js' /></head><p>A</p>", "A"),
        ("<pre><S>   <C>\nA</pre>", "   \nA"),
        ("5<span style='display:inline-block;width:3pt'></span>6", "5 6"),
        ("5\x966", "5–6"),
        ("CO<sub>2</sub> of 2.30<sub>1</sub>", "CO2 of 2.30 1"),
    ],
)
def test_text_follows_the_layout(source, expected):
    assert get_text(source) == expected


@pytest.mark.parametrize(
    "hidden",
    [
        "<span hidden>9</span>",
        "<span style='DISPLAY : None !important'>9</span>",
        "<span style='visibility:hidden'><b>9</b></span>",
        "<span style='font-size:0'>9</span>",
        "<span style='position:absolute;clip:rect(0,0,0,0)'>9</span>",
        "<span style='position:absolute;left:-9999px'>9</span>",
        "<span style='display:inline-block;width:0.5px'></span>",
        "<span style='text-decoration: line-through'>9</span>",
        "<del>9</del><s class=a>9</s><strike>9</strike>",
        "<template>9</template><script>9</script><!-- 9 -->",
        "<ix:header><ix:hidden>9</ix:hidden></ix:header>",
        "<style>/* a */ .a, #b {display:none}</style><i class='c a'>9</i><i id=b>9</i>",
        "<style>i.a {display:none} .a {display:inline}</style><i class=a>9</i>",
        "<style>.a {display:none} @media (max-width:600px) {.a {display:block}}"
        "</style><i class=a>9</i>",
    ],
)
def test_hidden_text_is_dropped(hidden):
    assert get_text(f"$4{hidden}10") == "$410"


@pytest.mark.parametrize(
    "source",
    [
        "<body style='display:none'>A",
        "<div hidden id='S:1'>A</div>",
        "<p style='font-size:0'><span style='font-size:12px'>A</span></p>",
        "<p style='visibility:hidden'><span style='visibility:visible'>A</span></p>",
        "<style>@media print {.a {display:none}}</style><p class=a>A",
        "<style media=print>.a {display:none}</style><p class=a>A",
        "<style>.a {display:none} .a {display:block}</style><p class=a>A",
        "<style>.a {display:none} .a.b {display:block}</style><p class='a b'>A",
        r"<style>.a{display:none} @media (min-width:9px){.m\:b{display:block}}</style>"
        "<p class='a m:b'>A",
    ],
)
def test_displayed_text_is_kept(source):
    assert get_text(source) == "A"


@pytest.mark.parametrize(
    "mark",
    [
        "<sup>1</sup>",
        "<sup>(a)(2) </sup>",
        "<sup>10,11</sup>",
        "<sup>(</sup><sup><b>1</b></sup><sup>)</sup>",
        "<style>sup {vertical-align:baseline}</style><sup>1</sup>",
        "<span style='vertical-align:super'>1</span>",
        "<span style='vertical-align:top;font-size:70%'>1</span>",
        "<font style='font-size:5.2pt;position:relative;top:-2.8pt'>1</font>",
        "<font style='position:relative;bottom:.4em'>1</font>",
        "<style>.fn {vertical-align:super}</style><span class=fn>1</span>",
        "<style>p .fn {vertical-align:super}</style><span class=fn>1</span>",
        "<span class='a superscript'>1</span>",
        "<span style='font-variant-position:super'>1</span>",
        "<a href='#_ftn1'>[1]</a>",
    ],
)
def test_footnote_mark_is_dropped(mark):
    assert get_text(f"$85{mark} million") == "$85 million"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1<sup>st</sup> quarter", "1st quarter"),
        ("<sup>$</sup>2<sup>.25</sup>", "$2.25"),
        ("5<sup>1</sup>/<sub>2</sub>%", "5 1/2%"),
        ("Sales<sup>1</sup>rose", "Sales rose"),
        ("$2<sup>B</sup>", "$2B"),
        ("$4<span style='position:relative;top:-1px'>1</span>0", "$410"),
        ("$4<span style='vertical-align:top;font-size:10pt'>1</span>0", "$410"),
    ],
)
def test_other_raised_text_is_kept(source, expected):
    assert get_text(source) == expected


def test_only_displayed_cells_occupy_columns():
    document = parse_html(
        b"<table><caption>Outlook</caption><tr><td><td style='display:none'><th>Old<th>New"
        b"<tr><td>Sales<td style='text-decoration:line-through'>4<td colspan=x>5</table>"
    )
    [table] = document.tables
    assert (table.caption, table.cells[-1].column_headers) == ("Outlook", ("New",))


@pytest.mark.parametrize("declared", ["iso-8859-15", "iso-8859-1", "utf-8", "unknown"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_overrides_the_declared_charset(declared, encoding):
    assert parse_html(f'<meta charset="{declared}">€5'.encode(encoding)).text == "€5"


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("iso-8859-15", "iso-8859-15"), ("ISO-8859-1", "cp1252"), ("utf-8", "cp1252")],
)
def test_declared_charset_is_read_as_in_a_browser(declared, encoding):
    source = f'<meta http-equiv="Content-Type" content="text/html; charset={declared}">€5'
    assert parse_html(source.encode(encoding)).text == "€5"


@pytest.mark.parametrize("tag", ["<div>", "<font size=2>", "<table><tr><td>", "<ul><li>"])
def test_nesting_can_exceed_the_recursion_limit(tag):
    assert get_text(tag * 3000 + "<p>A").endswith("A")


def test_unclosed_formatting_tags_are_not_cloned():
    source = "".join(f"<p><font id={index}>A</p>" for index in range(10_000))
    assert get_text(source).count("A") == 10_000


def test_span_is_not_expanded():
    assert get_text(f"<table><tr><td colspan={10**9} rowspan={10**9}>A<td>5") == "A | 5"


@pytest.mark.parametrize(
    ("tag", "count", "message"),
    [("<b></b>", 500_001, "1,000,000 tags"), ("<div>", 40_000, "nested")],
)
def test_limits_are_checked_before_parsing(tag, count, message):
    with pytest.raises(LimitError, match=message):
        get_text(tag * count)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(
        st.sampled_from(["", "<span>", "</span>", "<b>", "</b>", "<wbr>", "&shy;"]),
        min_size=9,
        max_size=9,
    )
)
def test_inline_tags_never_change_a_number(tags):
    assert get_text("".join(map(str.__add__, tags, "$1,234.56", strict=True))) == "$1,234.56"


def test_mutated_files_raise_only_input_errors():
    rng = random.Random(0)
    samples = [path.read_bytes() for path in sorted(CASES.glob("table-*.html"))]
    for _ in range(300):
        data = bytearray(rng.choice(samples))
        for _ in range(4):
            index = rng.randrange(len(data))
            data[index : index + rng.randrange(9)] = rng.choice(
                [rng.randbytes(1), data[index // 2 : index]]
            )
        with suppress(InputError):
            document = parse_html(bytes(data))
            assert all(c.end <= len(document.text) for t in document.tables for c in t.cells)


@pytest.mark.parametrize("attribute", [" a{}", " a{} = 1", ' a{}="> <"', "/a{}='1'"])
def test_attribute_count_is_limited(attribute):
    attributes = "".join(map(attribute.format, range(MAX_HTML_ATTRIBUTES)))
    assert get_text(f"<p{attributes}>A") == "A"
    with pytest.raises(LimitError, match="attributes"):
        get_text(f"<p{attributes} b>A")


@pytest.mark.parametrize("start", ["<html>", "\n<!DOCTYPE html>", "<?xml version='1.0'?>\n<HTML>"])
def test_page_saved_as_text_is_parsed_as_html(start):
    assert parse_plain_text(f"{start}<p>$4<b>1</b>0".encode()).text == "$410"


def test_declared_latin_1_is_read_as_windows_1252_and_mixed_encodings_are_refused():
    start = b"<meta charset=iso-8859-1>5\x966"
    assert parse_html(start).text == "5–6"
    with pytest.raises(InputError, match="mixes UTF-8"):
        parse_html(start + "7–8".encode())


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        *(
            (f"{selector} {{display:none}}", "$410")
            for selector in (".a .b", "p>span.b", "#c > p span", "div  p > .b", ".x .y, .a span")
        ),
        *(
            (f"{selector} {{display:none}}", "$4910")
            for selector in (".a > .b", "p .a .b", ".b .b", "i .b", "i + .b", ".no-js .b")
        ),
        (".a .b {display:none} .b {display:inline}", "$410"),
        (".a .b {display:none} #d {display:inline}", "$4910"),
        (".a .b {display:none} .a p .b {display:inline}", "$4910"),
        (".a span {display:none} .a p>span:last-child {display:inline}", "$4910"),
        ("@media (min-width:2000px) {.a .b {display:none}}", "$4910"),
        ("<![CDATA[ .a .b {display:none} ]]>", "$410"),
    ],
)
def test_descendant_and_child_selectors(rules, expected):
    body = "<div class='a no-js' id=c><p><i>$4</i><span class=b id=d>9</span>10</div>"
    assert get_text(f"<style>{rules}</style>{body}") == expected


def test_selectors_past_the_limit_are_ignored():
    selectors = ",".join(f"p .c{index}" for index in range(MAX_COMPOUND_SELECTORS))
    body = f"<p><i class=c0>A</i><i class=c{MAX_COMPOUND_SELECTORS - 1}>B</i>"
    assert get_text(f"<style>{selectors} {{display:none}}</style>{body}") == "B"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("$4<![CDATA[10 & <b> >5%]]>.", "$410 & <b> >5%."),
        ("<script>'<![CDATA['</script><!-- <![CDATA[ --><p>A</p>", "A"),
        ("<style>/*<![CDATA[*/ p>i {display:none} /*]]>*/</style><p>A<i>9</i></p>", "A"),
    ],
)
def test_cdata_is_text_in_xhtml(body, expected):
    assert get_text(f"<html xmlns='http://www.w3.org/1999/xhtml'>{body}</html>") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<head><TITLE>Q4 2025</head><body>410", "Q4 2025\n410"),
        ("<title>Q4<p>A<svg><title>Logo</title></svg>", "Q4\n\nA"),
        ("<title>Q4 <b>2025</b></title>A", "A"),
    ],
)
def test_only_a_closed_title_is_dropped(source, expected):
    assert get_text(source) == expected
