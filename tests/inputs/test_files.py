import csv
import gzip
import html
import json
import subprocess
import sys

import docx
import pyarrow.parquet
import pytest
import spacy
from fpdf import FPDF
from PIL import Image

from finnum import FormatError, pipe_files

TEXT = "We expect revenue of €1.2 to €1.4 billion. It’s early."


@pytest.fixture
def extract_rows(finnum, tmp_path):
    def run_extract(*arguments, **options):
        out = tmp_path / "out" / "rows.jsonl"
        assert finnum("extract", *arguments, "--out", out, **options)[0] == 0
        return [json.loads(line) for line in out.read_bytes().splitlines()]

    return run_extract


def drop_unstable_columns(rows):
    return [
        {k: v for k, v in row.items() if k not in ("source", "start_char", "end_char", "score")}
        for row in rows
    ]


def write_pdf(path, text):
    pdf = FPDF(format=(120, 70))
    pdf.set_font("helvetica", size=11)
    pdf.footer = lambda: pdf.text(50, 65, f"Page {pdf.page_no()}")
    pdf.add_page()
    pdf.multi_cell(0, 5, text)
    pdf.output(path)


def write_docx(path, text):
    document = docx.Document()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(path)


def write_html(path, text):
    body = "".join(
        f"<div>{html.escape(p).replace('1.2', '1.<b>2</b>')}</div>" for p in text.split("\n\n")
    )
    path.write_text(f"<script>We expect sales of $9 to $10.</script>{body}", "utf-8")


def write_csv(path, text):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [["Calls"], [], ["ID", "Text"], ["", ""], [7, text]]
        )


WRITERS = {
    "call.pdf": write_pdf,
    "call.DOCX": write_docx,
    "call.htm": write_html,
    "call.csv": write_csv,
    "call.parquet": lambda path, text: pyarrow.parquet.write_table(
        pyarrow.table({"Text": [None, text]}), path
    ),
    "call.jsonl.gz": lambda path, text: path.write_bytes(
        gzip.compress(json.dumps({"text": text}).encode())
    ),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_rows_of_the_text(extract_rows, root, call, tmp_path, name):
    WRITERS[name](tmp_path / name, call)
    assert drop_unstable_columns(extract_rows(tmp_path / name)) == drop_unstable_columns(
        extract_rows(root / "examples/call.txt")
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(extract_rows, encoding, line_end):
    text = f"Outlook\n\n{TEXT}\n"
    (row,) = extract_rows(stdin=text.replace("\n", line_end).encode(encoding))
    assert [row] == extract_rows(stdin=text.encode())
    assert text[row["start_char"] : row["end_char"]] == "€1.2 to €1.4 billion"


def test_json_speaker_turns(extract_rows, tmp_path):
    turns = [
        {"Speaker": "Speaker 1", "title": "CFO", "text": "Welcome"},
        {
            "speaker": "Speaker 2",
            "title": "Analyst",
            "text": "We expect sales of $1 million to $2 million",
        },
        {"speaker": "Speaker 1", "text": TEXT},
    ]
    (tmp_path / "call.json").write_text(json.dumps({"date": "2024", "transcript": turns}))
    (row,) = extract_rows(tmp_path / "call.json")
    assert (row["speaker"], row["role"], row["section"], row["unit"]) == (
        "Speaker 1",
        "CFO",
        "qa",
        "EUR",
    )


def test_all_lists_every_numeral(extract_rows):
    found = extract_rows("--all", stdin=b"Q3 sales were $5 million.")
    assert [(r["text"], r["value"], r["in_claim"]) for r in found] == [
        ("3", None, False),
        ("5 million", 5e6, False),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "The file is empty"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d\0\0\0", "The file is not text"),
        ("a.pdf", b"%PDF-1.4 cut off", "The file cannot be read as a PDF"),
        ("a.docx", b"PK", "The file cannot be read as"),
        ("a.txt.gz", b"\x1f\x8b\x08", "The file cannot be decompressed"),
        ("a.jsonl", b'{"text": " "}', "The file contains no text"),
        ("a.xls", b"x", "The suffix .xls is not one of"),
    ],
)
def test_a_broken_file_is_named_and_the_old_output_kept(finnum, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    out = tmp_path / "rows.csv"
    out.write_text("earlier")
    status, _, errors = finnum("extract", tmp_path / name, "--out", out)
    assert (status, out.read_text()) == (1, "earlier")
    assert f"{name}: {cause}" in errors
    assert {path.name for path in tmp_path.iterdir()} == {name, "rows.csv"}


def test_a_scanned_pdf_fails_and_the_rest_of_its_directory_is_read(finnum, tmp_path):
    pdf = FPDF()
    pdf.add_page()
    pdf.image(Image.new("L", (21, 29)), 0, 0, 210)
    pdf.output(tmp_path / "a.pdf")
    (tmp_path / "b.txt").write_text(TEXT, "utf-8")
    status, printed, errors = finnum("extract", tmp_path)
    assert status == 1
    assert "a.pdf: The PDF" in errors
    assert "€1.2B to €1.4B" in printed


def test_tweets_give_a_table_of_pairs(finnum, root, tmp_path):
    assert finnum("attach", root / "examples/tweets.jsonl", "--out", tmp_path / "pairs.csv")[0] == 0
    pairs = list(csv.DictReader((tmp_path / "pairs.csv").read_text("utf-8").splitlines()))
    assert len(pairs) == 2 + 4 + 3
    assert all(p["tweet"][int(p["start_char"]) : int(p["end_char"])] == p["text"] for p in pairs)
    assert "$ORBT" in finnum("attach", root / "examples/tweets.jsonl")[1]


def test_python_raises_or_reports_a_bad_file(nlp, tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4 cut off")
    (tmp_path / "b.txt").write_text(TEXT, "utf-8")
    with pytest.raises(FormatError, match=r"a\.pdf: The file cannot be read as a PDF"):
        list(pipe_files(nlp, tmp_path))
    errors = []
    (doc,) = pipe_files(nlp, tmp_path, on_error=errors.append)
    assert [type(error) for error in errors] == [FormatError]
    assert [row.source for row in doc._.guidance] == [str(tmp_path / "b.txt")]


def test_extract_adds_the_extractor_to_a_pipeline_without_one(finnum, tmp_path):
    spacy.load("en_finnum_claim", exclude=["guidance_extractor"]).to_disk(tmp_path)
    assert "€1.2B to €1.4B" in finnum("extract", "--model", tmp_path, stdin=TEXT.encode())[1]


def test_help_does_not_import_spacy():
    command = [sys.executable, "-X", "importtime", "-m", "finnum", "extract", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--all" in done.stdout
    assert " spacy" not in done.stderr
