import copy
import io
import random
from pathlib import Path

import pypdfium2
import pytest
from fpdf import FPDF
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from finnum.errors import FormatError, InputError, LimitError
from finnum.inputs.pdf import parse_pdf
from finnum.inputs.pdf.lines import Line, Segment
from finnum.inputs.pdf.rows import group_rows

CASES = Path(__file__).parent / "cases"
SENTENCE = "For 2026, we expect revenue of $410 million."
FILLER = "Demand was steady in each of the regions that the company serves, and"


def create_pdf():
    pdf = FPDF(unit="pt", format="letter")
    pdf.set_compression(False)
    pdf.set_font("helvetica", size=10)
    return pdf


def write_line(pdf, y, line, x=50):
    """Text between carets is a superscript."""
    for index, text in enumerate(line.split("^")):
        pdf.set_font_size(6.5 if index % 2 else 10)
        if text:
            pdf.text(x, y - 3.5 * (index % 2), text)
        x += pdf.get_string_width(text)


def write_page(pdf, lines, spacing=12):
    pdf.add_page()
    for index, line in enumerate(lines):
        write_line(pdf, 100 + spacing * index, line)


def write_row(pdf, y, label, cells):
    """`cells` maps the x coordinate of each cell's center to its text."""
    write_line(pdf, y, label)
    for center, text in cells.items():
        write_line(pdf, y, text, center - pdf.get_string_width(text) / 2)


def write_scan(pdf, strip_count=1, color="black"):
    pdf.add_page()
    height = pdf.h / strip_count
    for index in range(strip_count):
        pdf.image(Image.new("RGB", (21, 29), color), 0, index * height, pdf.w, height)


def parse(pdf):
    return parse_pdf(bytes(pdf.output()))


def parse_lines(*lines, spacing=12):
    pdf = create_pdf()
    write_page(pdf, lines, spacing)
    return parse(pdf).text


def parse_with_unmapped_glyph(line):
    """Code 1 has no glyph name in the font's encoding."""
    return parse_lines(line.replace("_", "\x01"))


def get_values(document):
    return [
        (cell.row_label, cell.column_headers, document.text[cell.start : cell.end], cell.scale)
        for table in document.tables
        for cell in table.cells
        if cell.kind == "value"
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("read-footnote-marks.pdf", "$2.20 to $2.30. We expect free cash flow of $300 million in"),
        (
            "read-hyphenated.pdf",
            "$410 million, helped by the new plant. For 2026 we expect capital expenditures of",
        ),
        ("read-picture-cover.pdf", SENTENCE),
        ("read-footer-before-speaker.pdf", "give the outlook. Owen Pryce: We expect revenue"),
    ],
)
def test_regression_case(name, expected):
    assert expected in " ".join(parse_pdf((CASES / name).read_bytes()).text.split())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("EPS of $2.30^1^.", "EPS of $2.30."),
        ("EPS of $2.20^1^-$2.30^2,3^", "EPS of $2.20-$2.30"),
        ("about $85^12^ million", "about $85 million"),
        ("about $85^2^million", "about $85 million"),
        ("EBITDA^(a)(b)^, up 5%^*^", "EBITDA, up 5%"),
        ("EBITDA ^(1)^ of $5", "EBITDA of $5"),
        ("^1^2026 excludes tax.", "2026 excludes tax."),
        ("the 4^th^ quarter", "the 4th quarter"),
        ("sales of $2.5^B^", "sales of $2.5B"),
        ("sales of $25^100^", "sales of $25 100"),
    ],
)
def test_superscripts(line, expected):
    assert parse_lines(line) == expected


def test_mark_that_is_drawn_after_the_page_is_removed():
    pdf = create_pdf()
    write_page(pdf, ["We expect EPS of $2.30", "in 2026."])
    write_line(pdf, 100, "^1^", 50 + pdf.get_string_width("We expect EPS of $2.30"))
    assert parse(pdf).text == "We expect EPS of $2.30\nin 2026."


def test_smaller_digits_on_the_baseline_are_kept():
    pdf = create_pdf()
    pdf.add_page()
    pdf.set_font_size(20)
    x = 50 + pdf.get_string_width("Growth: ")
    pdf.text(50, 100, "Growth: ")
    pdf.set_font_size(9)
    pdf.text(x, 100, "5 percent")
    assert "Growth: 5 percent" in parse(pdf).text


@pytest.mark.parametrize("angle", [90, 180, 270])
@pytest.mark.parametrize("is_page_rotated", [False, True])
def test_rotated_text(angle, is_page_rotated):
    pdf = create_pdf()
    pdf.add_page()
    with pdf.rotation(angle, 300, 400):
        write_line(pdf, 300, "We expect EPS of $2.30^1^ in", 200)
        write_line(pdf, 312, "the full year.", 200)
    document, output = pypdfium2.PdfDocument(bytes(pdf.output())), io.BytesIO()
    document[0].set_rotation(angle * is_page_rotated)
    document.save(output)
    assert parse_pdf(output.getvalue()).text == "We expect EPS of $2.30 in\nthe full year."


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("$410 mil-", "lion in 2026", "$410 million\nin 2026"),
        ("$410 MIL-", "LION and 5 million", "$410 MILLION\nand 5 million"),
        ("(Oper-", "ating)", "(Operating)"),
        ("sales of $410-", "430 million", "sales of $410-430\nmillion"),
        ("growth of 3%-", "5% a year", "growth of 3%-5%\na year"),
        ("our non-", "GAAP EPS", "our non-GAAP\nEPS"),
        ("our non-", "recurring cost", "our non-recurring\ncost"),
        ("our full-", "year view", "our full-year\nview"),
        ("up twenty-", "five percent", "up twenty-five\npercent"),
        ("up mid-single-", "digit", "up mid-single-digit"),
        ("both short-", "and long-term", "both short-\nand long-term"),
        ("from $410 -", "$430", "from $410 -\n$430"),
        ("a cloud, based on cloud-", "based tools", "a cloud, based on cloud-based\ntools"),
    ],
)
def test_hyphen_at_line_end(first, second, expected):
    assert parse_lines(first, second) == expected


def test_word_is_joined_across_a_footer():
    pdf = create_pdf()
    for number, line in enumerate(["We expect $410 mil-", "lion in 2026."], 1):
        write_page(pdf, [line])
        write_line(pdf, 760, str(number))
    assert parse(pdf).text == "We expect $410 million\fin 2026."


def test_unmapped_ligatures_are_restored():
    text = parse_with_unmapped_glyph("_scal cash _ow, pro_t, e_ective tari_s, O_cer, write-o_")
    assert text == "fiscal cash flow, profit, effective tariffs, Officer, write-off"


@pytest.mark.parametrize("line", ["Sales of $4_0 million", "Up 3_5%", "_" * 40])
def test_unmapped_text_is_refused(line):
    with pytest.raises(FormatError, match="page 1 of the PDF has no Unicode mapping"):
        parse_with_unmapped_glyph(line)


@pytest.mark.parametrize(
    "footer", ["{}", "- {} -", "Page {} of 4", "Tarnwick | {}", "Confidential"]
)
def test_running_headers_and_footers_are_removed(footer):
    pdf = create_pdf()
    bodies = ["We expect sales of $410", "million in 2026.", "Costs fell.", "Thank you."]
    for number, body in enumerate(bodies, 1):
        write_page(pdf, [body])
        write_line(pdf, 760, footer.format(number))
        write_line(pdf, 40, "Tarnwick Q4 2025 Results")
    assert parse(pdf).text == "Tarnwick Q4 2025 Results\n\n" + "\f".join(bodies)


@pytest.mark.parametrize(
    "pages",
    [
        [[SENTENCE, "", "Alpha"], [SENTENCE, "", "Beta"]],
        [["Store count:", "", "410"], ["Employees:", "", "7"]],
        [["Dana Reyes", "", text, "", "Dana Reyes", "", text * 2] for text in ("Yes.", "No.")],
        [["Operator:", "", text] for text in ("Welcome.", "Goodbye.")],
    ],
)
def test_body_text_at_page_edges_is_kept(pages):
    pdf = create_pdf()
    for lines in pages:
        write_page(pdf, lines)
    assert parse(pdf).text.split() == " ".join(line for page in pages for line in page).split()


@pytest.mark.parametrize("spacing", [12, 24])
def test_paragraphs_follow_the_line_spacing(spacing):
    lines = [
        FILLER,
        "it grew in the fourth quarter, as it did in the other three quarters.",
        SENTENCE,
    ]
    assert parse_lines(*lines, "", "Costs fell.", spacing=spacing) == "\n".join(
        [*lines, "", "Costs fell."]
    )


def test_short_line_ends_a_paragraph_unless_it_is_incomplete():
    assert parse_lines("Outlook", FILLER) == f"Outlook\n\n{FILLER}"
    assert parse_lines("Sales of $410 to", f"$430. {FILLER}") == f"Sales of $410 to\n$430. {FILLER}"


def test_table_with_spanning_headers():
    pdf = create_pdf()
    write_page(pdf, ["Outlook", "(in millions, except per share data)"])
    write_row(pdf, 140, "", {310: "First Quarter 2026", 470: "Full Year 2026"})
    write_row(pdf, 152, "", {270: "Low", 350: "High", 430: "Low", 510: "High"})
    write_row(pdf, 164, "Revenue^(1)^", {250: "$", 275: "98", 350: "102", 430: "410", 510: "430"})
    write_row(pdf, 176, "Diluted loss", {})
    write_row(pdf, 188, "per share", {430: "(0.14)", 510: "(0.11)"})
    write_line(pdf, 220, SENTENCE)
    document = parse(pdf)
    assert get_values(document) == [
        ("Revenue", ("First Quarter 2026", "Low"), "$98", 10**6),
        ("Revenue", ("First Quarter 2026", "High"), "102", 10**6),
        ("Revenue", ("Full Year 2026", "Low"), "410", 10**6),
        ("Revenue", ("Full Year 2026", "High"), "430", 10**6),
        ("Diluted loss per share", ("Full Year 2026", "Low"), "(0.14)", 1),
        ("Diluted loss per share", ("Full Year 2026", "High"), "(0.11)", 1),
    ]
    assert document.text.endswith(f"\n\n{SENTENCE}")


def test_table_with_wrapped_values_on_a_later_page():
    pdf = create_pdf()
    write_page(pdf, [SENTENCE])
    pdf.add_page()
    write_row(pdf, 100, "", {300: "Q1 2026", 450: "FY2026"})
    write_row(pdf, 114, "Revenue", {300: "$8.5 - $8.6", 450: "$34.5 - $34.7"})
    write_row(pdf, 125, "", {300: "Billion", 450: "Billion"})
    write_row(pdf, 139, "FX impact", {300: "no impact", 450: "no impact"})
    assert [value[:3] for value in get_values(parse(pdf))] == [
        ("Revenue", ("Q1 2026",), "$8.5 - $8.6 Billion"),
        ("Revenue", ("FY2026",), "$34.5 - $34.7 Billion"),
        ("FX impact", ("Q1 2026",), "no impact"),
        ("FX impact", ("FY2026",), "no impact"),
    ]


def test_label_centered_beside_two_lines():
    pdf = create_pdf()
    pdf.add_page()
    write_row(pdf, 100, "", {400: "$67 to $70 billion"})
    write_row(pdf, 108, "Revenues", {})
    write_row(pdf, 116, "", {400: "(previously $67 to $71 billion)"})
    write_row(pdf, 136, "Tax rate", {400: "15%"})
    values = get_values(parse(pdf))
    assert (values[0], values[-1]) == (
        ("Revenues", (), "$67 to $70 billion", 1),
        ("Tax rate", (), "15%", 1),
    )


def test_rows_under_new_headers_keep_the_scale():
    pdf = create_pdf()
    pdf.add_page()
    write_row(pdf, 88, "", {300: "2025", 400: "2024"})
    write_row(pdf, 100, "", {350: "(In millions)"})
    write_row(pdf, 112, "Revenue", {300: "410", 400: "390"})
    write_row(pdf, 136, "", {300: "Q4", 400: "Q3"})
    write_row(pdf, 148, "Revenue", {300: "105", 400: "101"})
    assert [value[1:] for value in get_values(parse(pdf))] == [
        ((header,), text, 10**6)
        for header, text in [("2025", "410"), ("2024", "390"), ("Q4", "105"), ("Q3", "101")]
    ]


def test_row_of_dates_with_a_mark_is_a_header():
    pdf = create_pdf()
    pdf.add_page()
    write_row(pdf, 100, "Outlook", {300: "June 30, 2026", 400: "June 30, 2027", 470: "(1)"})
    write_row(pdf, 112, "Revenue", {300: "410", 400: "430"})
    assert "June 30, 2027" not in [text for _, _, text, _ in get_values(parse(pdf))]


def parse_table(*rows):
    pdf = create_pdf()
    pdf.add_page()
    for index, (label, cells) in enumerate(rows):
        write_row(pdf, 100 + 14 * index, label, cells)
    return [(*headers, value) for _, headers, value, _ in get_values(parse(pdf))]


def test_period_header_covers_the_columns_that_it_is_centered_over():
    assert parse_table(
        ("", {380: "Q1"}),
        ("", {300: "Low", 380: "Mid", 460: "High"}),
        ("Sales", {300: "5", 380: "6", 460: "7"}),
    ) == [("Q1", "Low", "5"), ("Q1", "Mid", "6"), ("Q1", "High", "7")]


def test_detached_currency_sign_has_no_column_of_its_own():
    assert parse_table(
        ("", {295: "Low", 395: "High"}),
        ("Sales", {270: "$", 320: "5", 370: "$", 420: "6"}),
        ("Costs", {298: "1,234,567.00", 398: "2,345,678.00"}),
    )[:2] == [("Low", "$5"), ("High", "$6")]


def test_detached_percent_sign_has_no_column_of_its_own():
    assert parse_table(
        ("", {330: "Low", 430: "High"}),
        ("Growth", {310: "5", 330: "%", 410: "6", 430: "%"}),
        ("Costs", {310: "3", 410: "4"}),
    )[:2] == [("Low", "5%"), ("High", "6%")]


def test_footnote_number_among_dates_is_not_a_value():
    headers = {100: "June 30, 2026", 200: "June 30, 2025", 300: "(1)"}
    rows = group_rows([Line([Segment(text, x, x + 9)], 0, 10) for x, text in headers.items()])
    assert [row.values for row in rows] == [[]]


def test_numbers_one_space_apart_are_two_cells():
    values = parse_table(("", {290: "Q1", 315: "Q2"}), ("Sales", {300: "$500 $600"}))
    assert values == [("Q1", "$500"), ("Q2", "$600")]


def test_cell_with_two_numbers_stays_text():
    assert parse_table(("", {300: "Q1"}), ("Sales", {300: "up 5% 6.1%"})) == []


def test_page_numbers_are_removed_wherever_they_are_in_the_margin():
    pdf = create_pdf()
    for number, text in enumerate([SENTENCE, "Thank you."], 1):
        write_page(pdf, [text])
        write_line(pdf, 700 + 20 * number, f"Page {number}")
    assert parse(pdf).text == f"{SENTENCE}\fThank you."


def test_paragraph_after_a_sentence_can_start_in_lower_case():
    assert parse_lines(SENTENCE, "", "eShop sales rose.") == f"{SENTENCE}\n\neShop sales rose."


def test_columns_without_headers_stay_text():
    pdf = create_pdf()
    pdf.add_page()
    write_row(pdf, 100, "Debt", {300: "5", 400: "-7"})
    write_row(pdf, 112, "Equity", {300: "410", 400: "390"})
    document = parse(pdf)
    assert (document.text, document.tables) == ("Debt | 5 | -7\n\nEquity | 410 | 390", [])


def test_two_columns_of_prose_are_read_in_order():
    pdf = create_pdf()
    left = ["We expect revenue of about", "$410 million, and a margin", "that is a little higher."]
    right = [
        "Capex will be $50 million",
        "or 12% of revenue, with",
        "about $5 million for software.",
    ]
    write_page(pdf, left)
    for index, line in enumerate(right):
        write_line(pdf, 100 + 12 * index, line, 320)
    document = parse(pdf)
    assert (document.text.split(), document.tables) == (" ".join(left + right).split(), [])


@pytest.mark.parametrize("strip_count", [1, 8])
@pytest.mark.parametrize("has_page_numbers", [False, True])
def test_scanned_page_is_reported(strip_count, has_page_numbers):
    pdf = create_pdf()
    if has_page_numbers:
        pdf.footer = lambda: pdf.text(300, 760, str(pdf.page_no()))
    write_page(pdf, [SENTENCE])
    write_scan(pdf, strip_count)
    write_page(pdf, ["Thank you."])
    with pytest.raises(FormatError, match="Page 2 is a scanned image"):
        parse(pdf)


def test_scan_inside_a_scaled_form_is_reported():
    text, scan = create_pdf(), FPDF(unit="pt", format=(61, 79))
    write_page(text, [SENTENCE])
    write_scan(scan)
    document, source = (pypdfium2.PdfDocument(bytes(pdf.output())) for pdf in (text, scan))
    form = source.page_as_xobject(0, document).as_pageobject()
    form.transform(pypdfium2.PdfMatrix().scale(10, 10))
    page, output = document.new_page(612, 792), io.BytesIO()
    page.insert_obj(form)
    page.gen_content()
    document.save(output)
    with pytest.raises(FormatError, match="Page 2 is a scanned image"):
        parse_pdf(output.getvalue())


def test_color_picture_is_skipped_only_as_the_last_page():
    pdf = create_pdf()
    write_page(pdf, [SENTENCE])
    write_scan(pdf, color="steelblue")
    two_pages = copy.deepcopy(pdf)
    assert parse(two_pages).text.strip() == SENTENCE
    write_page(pdf, ["Thank you."])
    with pytest.raises(FormatError, match="Page 2 is a scanned image"):
        parse(pdf)


@pytest.mark.parametrize("color", ["white", "gray", "black", "wheat"])
def test_scanned_last_page_is_reported(color):
    pdf = create_pdf()
    write_page(pdf, [SENTENCE])
    write_scan(pdf, color=color)
    with pytest.raises(FormatError, match="Page 2 is a scanned image"):
        parse(pdf)


def test_table_continues_on_the_next_page():
    pdf = create_pdf()
    write_page(pdf, ["(in millions)"])
    write_row(pdf, 115, "", {300: "2026", 400: "2025"})
    write_row(pdf, 130, "Revenue", {300: "$410", 400: "$390"})
    write_row(pdf, 145, "Costs", {300: "310", 400: "300"})
    pdf.add_page()
    write_row(pdf, 100, "Taxes", {300: "20", 400: "18"})
    write_row(pdf, 115, "Net income", {300: "80", 400: "72"})
    cell = parse(pdf).tables[-1].cells[-1]
    assert (cell.row_label, cell.column_headers, cell.scale) == ("Net income", ("2025",), 10**6)


def test_blank_page_is_no_scan():
    pdf = create_pdf()
    for lines in ([SENTENCE], [], ["Thank you."]):
        write_page(pdf, lines)
    assert parse(pdf).text == f"{SENTENCE}\f\fThank you."


def test_pdf_without_text_is_refused():
    pdf = create_pdf()
    write_scan(pdf)
    with pytest.raises(FormatError, match=r"no text.*OCR"):
        parse(pdf)


def test_pdf_with_user_password_is_refused():
    pdf = create_pdf()
    write_page(pdf, [SENTENCE])
    pdf.set_encryption(owner_password="owner", user_password="user")
    with pytest.raises(FormatError, match="encrypted"):
        parse(pdf)


@pytest.mark.parametrize("limit", ["MAX_PDF_PAGES", "MAX_TEXT_CHARS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(f"finnum.inputs.pdf.parser.{limit}", 0)
    with pytest.raises(LimitError):
        parse_lines(SENTENCE)


def test_corrupt_file_raises_only_input_errors():
    data, rng, error_count = (CASES / "read-footnote-marks.pdf").read_bytes(), random.Random(0), 0
    for _ in range(200):
        mutated = bytearray(data[: rng.choice([len(data), rng.randrange(1, len(data))])])
        for _ in range(3):
            mutated[rng.randrange(len(mutated))] = rng.randrange(256)
        try:
            parse_pdf(bytes(mutated))
        except InputError:
            error_count += 1
    assert 0 < error_count < 200


WORDS = st.sampled_from(["Revenue", "per", "2026", "$", "410", "(0.14)", "5%", "Billion", "Q1"])


@settings(max_examples=60)
@given(st.dictionaries(st.tuples(st.integers(0, 6), st.integers(0, 12)), WORDS, min_size=1))
def test_any_layout_keeps_every_character(words):
    pdf = create_pdf()
    pdf.add_page()
    for (column, row), word in words.items():
        write_line(pdf, 100 + 12 * row, word, 50 + 70 * column)
    text = "".join(parse(pdf).text.split()).replace("|", "").replace(";", "")
    assert sorted(text) == sorted("".join(words.values()))


@pytest.mark.parametrize(("x", "y"), [(-200, 100), (700, 100), (50, -20), (50, 900)])
def test_text_outside_the_page_is_dropped(x, y):
    pdf = create_pdf()
    write_page(pdf, [SENTENCE])
    write_line(pdf, y, "Draft: $390 million", x)
    assert parse(pdf).text == SENTENCE


def test_line_that_crosses_the_page_edge_is_kept():
    assert parse_lines(f"{FILLER} {FILLER} {SENTENCE}").endswith(SENTENCE)


@pytest.mark.parametrize(
    ("end", "start", "expected"),
    [
        ("Sales of $410", "million.", "(1) Unaudited.\n\nSales of $410\fmillion."),
        ("Up $410 mil-", "lion in 2026.", "(1) Unaudited.\n\nUp $410 million\fin 2026."),
        ("Sales rose.", "Costs fell.", "Sales rose.\n\n(1) Unaudited.\fCosts fell."),
    ],
)
def test_footnote_does_not_interrupt_a_sentence(end, start, expected):
    pdf = create_pdf()
    write_page(pdf, ["Outlook.", "", end])
    pdf.set_font_size(8)
    pdf.text(50, 740, "(1) Unaudited.")
    write_page(pdf, [start])
    assert parse(pdf).text == f"Outlook.\n\n{expected}"
