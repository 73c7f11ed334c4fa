import json
import zipfile

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "7" * 5000,
        "0." + "7" * 5000,
        "1e999999",
        "$1e-999999 million",
        "1," * 3000 + "000",
        "9/" + "9" * 5000,
    ],
    ids=lambda text: text[:12],
)
def test_an_absurd_number_gets_no_absurd_value(nlp, text):
    values = [claim.value for claim in nlp(f"We expect sales of {text}.")._.numeral_claims]
    assert values
    assert all(value is None or len(f"{value:f}") < 50 for value in values)


def test_nul_and_lone_surrogates_in_a_record(finnum, tmp_path):
    record = {"id": "a\ud83d", "text": "\0\ud83d We expect sales of $5 million."}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    for suffix in ("csv", "xlsx", "parquet", "html", "jsonl"):
        assert finnum("extract", tmp_path / "a.jsonl", "--out", tmp_path / f"rows.{suffix}")[0] == 0
    row = json.loads((tmp_path / "rows.jsonl").read_bytes())
    assert record["text"][row["start_char"] : row["end_char"]] == "$5 million"


def test_a_text_over_the_limit_is_refused(finnum):
    status, _, errors = finnum("extract", stdin=b"5 " * 5_000_001)
    assert status == 1
    assert "stdin: The text exceeds the limit of 10,000,000 characters" in errors


def test_a_docx_that_unpacks_to_too_much_is_refused(finnum, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as docx:
        docx.writestr("word/document.xml", b" " * 110_000_000)
    assert "a.docx: " in finnum("extract", tmp_path / "a.docx")[2]


def test_a_value_too_large_for_parquet_fails_only_its_text(finnum, tmp_path):
    (tmp_path / "a.csv").write_text(f"text\nIt cost ${'9' * 25}.\nIt cost $9.")
    status, _, errors = finnum(
        "extract", "--all", tmp_path / "a.csv", "--out", tmp_path / "a.parquet"
    )
    assert (status, (tmp_path / "a.parquet").exists()) == (1, True)
    assert f"a.csv#2: {'9' * 25} does not fit" in errors


def test_a_thousand_cashtags(nlp):
    letters = "ABCDEFGHIJ"
    text = " ".join(f"${a}{b}{c}X" for a in letters for b in letters for c in letters) + " up 5%"
    pairs = nlp(text)._.numeral_attachments
    assert "$JJJX" in {pair.cashtag for pair in pairs}
    assert len(pairs) < 200
