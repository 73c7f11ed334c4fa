import io
import random
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finnum.errors import FormatError, InputError, LimitError
from finnum.inputs.docx import parse_docx

CASES = Path(__file__).parent / "cases"
NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
SENTENCE = "For 2026, we expect revenue of $410 million."
SUPERSCRIPT = '<w:vertAlign w:val="superscript"/>'
STYLES = f"""
<w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Draft"><w:basedOn w:val="Hidden"/></w:style>
<w:style w:styleId="Mark"><w:basedOn w:val="Mark"/><w:rPr>{SUPERSCRIPT}</w:rPr></w:style>"""


def create_archive(parts):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return output.getvalue()


def create_part(content, namespace=NAMESPACE):
    return f'<w:document xmlns:w="{namespace}">{content}</w:document>'


def create_docx(body, **parts):
    parts |= {"document": f"<w:body>{body}</w:body>", "styles": STYLES}
    return create_archive({f"word/{name}.xml": create_part(xml) for name, xml in parts.items()})


def create_run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{escape(text)}</w:t></w:r>"


def create_paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{create_run(text)}</w:p>"


def create_field(code, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>IF 9</w:instrText></w:r>{code}{separate}{result}{end}"


def create_cell(text, properties=""):
    return (
        f"<w:tc><w:tcPr>{properties}</w:tcPr>{create_paragraph(text) if text else '<w:p/>'}</w:tc>"
    )


def create_table(*rows):
    return "<w:tbl>" + "".join(f"<w:tr>{''.join(row)}</w:tr>" for row in rows) + "</w:tbl>"


def parse_text(body, **parts):
    return parse_docx(create_docx(body, **parts)).text


def get_values(document):
    return [
        (cell.row_label, cell.column_headers, document.text[cell.start : cell.end])
        for table in document.tables
        for cell in table.cells
        if cell.kind == "value"
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("read-footnote-mark.docx", "For 2026, we expect adjusted EPS of $2.20 to $2.30."),
        ("read-hidden.docx", SENTENCE),
        ("read-moved-text.docx", f"Thanks for joining.\n\n{SENTENCE}"),
        ("read-text-box.docx", f"Outlook.\n\n{SENTENCE}"),
    ],
)
def test_regression_case(name, expected):
    assert parse_docx((CASES / name).read_bytes()).text == expected


def test_split_cells_are_one_value():
    document = parse_docx((CASES / "table-split-cells.docx").read_bytes())
    assert get_values(document) == [("Diluted EPS", (), "$(0.14) to $(0.11)")]
    assert document.tables[0].caption == "For the first quarter of 2026, we expect the following:"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("<w:r><w:noBreakHyphen/></w:r>", "4-5"),
        ("<w:r><w:softHyphen/></w:r>", "45"),
        ("<w:r><w:br/></w:r>", "4\n5"),
        ("<w:r><w:tab/></w:r>", "4 | 5"),
        ('<w:pPr><w:tabs><w:tab w:pos="9"/></w:tabs></w:pPr>', "45"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>', "4±5"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0B1"/></w:r>', "4•5"),
        ('<w:r><w:sym w:font="Arial" w:char="2013"/></w:r>', "4–5"),
        (create_run("\uf02d"), "4-5"),
        ('<w:r><w:footnoteReference w:id="2"/></w:r>', "45"),
        ('<w:r><w:endnoteReference w:customMarkFollows="1"/><w:t>7</w:t></w:r>', "4 5"),
        (create_run("(", SUPERSCRIPT) + create_run("1)", SUPERSCRIPT), "4 5"),
        (create_run("1", '<w:rStyle w:val="Mark"/>'), "4 5"),
        (create_run("1", '<w:position w:val="8"/>'), "4 5"),
        (create_run("1", '<w:position w:val="1"/>'), "415"),
        (create_run("t", SUPERSCRIPT) + create_run("h ", SUPERSCRIPT), "4th 5"),
        (create_run("1", SUPERSCRIPT) + create_run("/"), "4 1/5"),
        *((create_run("9", f"<w:{name}/>"), "45") for name in ("vanish", "strike", "dstrike")),
        (create_run("9", '<w:strike w:val="false"/>'), "495"),
        (create_run("9", '<w:rStyle w:val="Draft"/>'), "45"),
        (create_run("9", '<w:rStyle w:val="Draft"/><w:vanish w:val="0"/>'), "495"),
        (create_run("9", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>"), "495"),
        ("<w:del><w:r><w:delText>9</w:delText><w:noBreakHyphen/></w:r></w:del>", "45"),
        (f"<w:ins>{create_run('9')}</w:ins>", "495"),
        (create_field(create_field("", create_run("8")), create_run("9")), "495"),
        (f"<w:sdt><w:sdtContent>{create_run('9')}</w:sdtContent></w:sdt>", "495"),
        (
            "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
            f"<w:sdtContent>{create_run('Enter text')}</w:sdtContent></w:sdt>",
            "45",
        ),
        (
            f"<w:r><w:pict><w:txbxContent>{create_paragraph('Box')}</w:txbxContent></w:pict></w:r>",
            "45\n\nBox",
        ),
    ],
)
def test_content_between_digits(content, expected):
    assert parse_text(f"<w:p>{create_run('4')}{content}{create_run('5')}</w:p>") == expected


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ('<w:pStyle w:val="Draft"/>', "million"),
        ("<w:rPr><w:del/></w:rPr>", "$410 million"),
        (f"<w:rPr>{SUPERSCRIPT}<w:strike/></w:rPr>", "$410\n\nmillion"),
    ],
)
def test_paragraph_properties(properties, expected):
    assert (
        parse_text(create_paragraph("$410 ", properties) + create_paragraph("million")) == expected
    )


def test_footnotes_follow_the_body():
    note = f"<w:footnote>{create_paragraph('Excludes tax.')}</w:footnote>"
    assert parse_text(create_paragraph(SENTENCE), footnotes=note) == f"{SENTENCE}\n\nExcludes tax."


@pytest.mark.parametrize("is_nested", [False, True])
def test_merged_cells(is_nested):
    table = create_table(
        [
            '<w:trPr><w:gridBefore w:val="2"/></w:trPr>',
            create_cell("2026", '<w:gridSpan w:val="2"/>'),
        ],
        [create_cell("", '<w:gridSpan w:val="2"/>'), create_cell("Low"), create_cell("High")],
        [
            create_cell("EPS", '<w:vMerge w:val="restart"/>'),
            *map(create_cell, ["GAAP", "$1", "$2"]),
        ],
        [create_cell("", "<w:vMerge/>"), *map(create_cell, ["Adjusted", "$3", "$4"])],
    )
    body = create_table([f"<w:tc>{table}<w:p/></w:tc>"]) if is_nested else table
    assert get_values(parse_docx(create_docx(body))) == [
        ("EPS GAAP", ("2026", "Low"), "$1"),
        ("EPS GAAP", ("2026", "High"), "$2"),
        ("EPS Adjusted", ("2026", "Low"), "$3"),
        ("EPS Adjusted", ("2026", "High"), "$4"),
    ]


@pytest.mark.parametrize("span", [10**9, "9" * 5000, -1, "wide"], ids=lambda span: str(span)[:10])
def test_invalid_grid_span(span):
    cell = create_cell(SENTENCE, f'<w:gridSpan w:val="{span}"/>')
    assert parse_text(create_table([cell])) == SENTENCE


def test_strict_file_with_another_main_part():
    namespace = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    data = create_archive(
        {
            "_rels/.rels": '<Relationship Type="a/officeDocument" Target="/word/document2.xml"/>',
            "word/document2.xml": create_part(create_paragraph(SENTENCE), namespace),
        }
    )
    assert parse_docx(data).text == SENTENCE


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "without a password"),
        (create_archive({"xl/workbook.xml": "<a/>"}), "word/document.xml"),
        (
            create_archive({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}),
            "DOCTYPE",
        ),
        (create_docx("<w:p>"), "mismatched tag"),
        (create_docx("<w:altChunk/>"), "embeds another file"),
    ],
    ids=["encrypted", "workbook", "entity", "malformed", "embedded"],
)
def test_invalid_file_is_refused(data, cause):
    with pytest.raises(FormatError, match=cause):
        parse_docx(data)


def test_limits():
    with pytest.raises(LimitError, match="XML elements"):
        parse_text("<w:p/>" * 2_000_001)
    with pytest.raises(LimitError, match="levels deep"):
        parse_text("<w:sdt>" * 1_001 + "</w:sdt>" * 1_001)


def test_corrupt_file_raises_only_input_errors():
    data, rng, error_count = create_docx(create_paragraph(SENTENCE)), random.Random(0), 0
    for _ in range(1000):
        mutated = bytearray(data)
        mutated[rng.randrange(len(data))] = rng.randrange(256)
        try:
            assert parse_docx(bytes(mutated)).text == SENTENCE
        except InputError:
            error_count += 1
    assert error_count > 0


@given(st.lists(st.tuples(st.text("$410.<&million", min_size=1), st.booleans())))
def test_visible_runs_are_joined(runs):
    content = "".join(create_run(text, "<w:vanish/>" * is_hidden) for text, is_hidden in runs)
    assert parse_text(f"<w:p>{content}</w:p>") == "".join(
        text for text, is_hidden in runs if not is_hidden
    )


ELEMENTS = st.recursive(
    st.just(create_run("x")),
    lambda children: st.builds(
        lambda name, content: f"<w:{name}>{''.join(content)}</w:{name}>",
        st.sampled_from("p tbl tr tc tcPr trPr vMerge gridBefore txbxContent sdt r".split()),
        st.lists(children, max_size=3),
    ),
    max_leaves=12,
)


@given(ELEMENTS)
def test_any_nesting_keeps_all_text(body):
    assert parse_text(body).count("x") == body.count(">x<")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("$85", " million", "$85 million"),
        ("$85 million", ".", "$85 million."),
        ("CO", " output", "CO2 output"),
        ("1/", "%", "1/2%"),
    ],
)
def test_subscript_is_dropped_if_it_is_a_footnote_mark(before, after, expected):
    subscript = create_run("2", '<w:vertAlign w:val="subscript"/>')
    assert parse_text(f"<w:p>{create_run(before)}{subscript}{create_run(after)}</w:p>") == expected


@pytest.mark.parametrize(
    ("style", "expected"),
    [("FootnoteReference", "$2.30"), ("EndnoteReference", "$2.30"), ("Strong", "$2.301")],
)
def test_undefined_reference_style_is_a_superscript(style, expected):
    mark = create_run("1", f'<w:rStyle w:val="{style}"/>')
    assert parse_text(f"<w:p>{create_run('$2.30')}{mark}</w:p>") == expected
