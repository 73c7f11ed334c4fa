from pathlib import Path

import pytest

from finnum.documents.schema import Metadata
from finnum.inputs.html import parse_html
from finnum.inputs.plain_text import parse_plain_text

HEADER = """\
<SEC-DOCUMENT>0009999001-26-000014.txt : 20260212
CONFORMED PERIOD OF REPORT:\t20260212
FILED AS OF DATE:\t\t20260212
\t\tCOMPANY CONFORMED NAME:\t\t\tTARNWICK INC
"""


def create_submission(*documents, header=HEADER):
    return header + "".join(
        f"<DOCUMENT>\n<TYPE>{kind}\n<SEQUENCE>1\n<TEXT>\n{text}\n</TEXT>\n</DOCUMENT>\n"
        for kind, text in documents
    )


def test_sample_submission_gives_its_exhibit():
    data = (Path(__file__).parent / "cases" / "read-edgar-submission.txt").read_bytes()
    expected = "For 2026, Tarnwick expects revenue of $620 million to $640 million."
    assert parse_plain_text(data).text == expected


@pytest.mark.parametrize("parse", [parse_plain_text, parse_html])
def test_binaries_and_xbrl_are_skipped(parse):
    submission = create_submission(
        ("8-K", "<html><div hidden>Unclosed"),
        ("EX-99.1", "<p>Sales of $5</p>"),
        ("GRAPHIC", "begin 644 logo.jpg\nM_]C_X\nend"),
        ("EX-99.2", "<PDF>\nbegin 644 slides.pdf\nM)5!$\nend\n</PDF>"),
        ("EX-101.SCH", "<XBRL><schema>9</schema></XBRL>"),
        ("XML", "<html><p>Cover 9</p></html>"),
        ("EX-99.3", "Costs of $4"),
    )
    assert parse(submission.encode()).text == "Sales of $5\n\nCosts of $4"


def test_text_submission_keeps_file_offsets():
    submission = create_submission(("8-K", "Cover"), ("EX-99", "Sales    5\nCosts    4"))
    document = parse_plain_text(submission.encode())
    assert document.text.split() == ["Cover", "Sales", "5", "Costs", "4"]
    cells = document.tables[0].cells
    assert [submission[cell.start : cell.end] for cell in cells] == ["Sales", "5", "Costs", "4"]


def test_truncated_submission_keeps_its_text():
    submission = create_submission(("EX-99", "<p>Sales of $5")).partition("</TEXT>")[0]
    assert parse_plain_text(submission.encode()).text == "Sales of $5"


@pytest.mark.parametrize(
    ("header", "text", "expected"),
    [
        (HEADER, "News", Metadata("TARNWICK INC", "2026-02-12")),
        (HEADER, "Tarnwick (NYSE: TWK)", Metadata(None, "2026-02-12")),
        (HEADER + "COMPANY CONFORMED NAME: NORVIK", "News", Metadata(None, "2026-02-12")),
        (
            HEADER.replace("REPORT:\t20260212", "REPORT:\t20260210"),
            "News",
            Metadata("TARNWICK INC"),
        ),
        (HEADER.replace("20260212", "20261399"), "News", Metadata("TARNWICK INC")),
    ],
)
def test_header_gives_only_certain_metadata(header, text, expected):
    submission = create_submission(("8-K", text), header=header + "\n")
    assert parse_plain_text(submission.encode()).metadata == expected
