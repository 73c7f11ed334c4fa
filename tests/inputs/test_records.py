import csv
import datetime
import gzip
import io
import json
import random
from itertools import islice
from pathlib import Path

import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finnum.documents.schema import Metadata
from finnum.documents.structure import add_structure
from finnum.errors import InputError, LimitError
from finnum.inputs import csv_records, decoding, json_records, parquet_records, records
from finnum.inputs.items import Failure
from finnum.inputs.record_formats import read_record_file

CASES = Path(__file__).with_name("cases")
SUFFIXES = [".json", ".jsonl", ".csv", ".tsv", ".parquet"]
GUIDANCE = "For 2026, we expect revenue of $410 million."
QUESTION = "We expect growth of 10% to 12% next year."
CFO = {"speaker": "Dana Reyes", "role": "CFO", "text": GUIDANCE}
ANALYST = {"speaker": "John Roe", "role": "Analyst", "text": QUESTION}


def serialize(rows, suffix):
    names = list(dict.fromkeys(name for row in rows for name in row))
    if suffix == ".json":
        return json.dumps(rows).encode()
    if suffix == ".jsonl":
        return "".join(json.dumps(row) + "\n" for row in rows).encode()
    if suffix == ".parquet":
        table = pyarrow.table({name: [row.get(name) for row in rows] for name in names})
        pyarrow.parquet.write_table(table, output := io.BytesIO())
        return output.getvalue()
    delimiter = "\t" if suffix == ".tsv" else ","
    writer = csv.DictWriter(output := io.StringIO(), names, delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return output.getvalue().encode()


def read_items(data, suffix, text_column=None, join_turns=True):
    """`data` is a list of rows, or the content of a file."""
    data = serialize(data, suffix) if isinstance(data, list) else data
    file = io.BufferedReader(io.BytesIO(data.encode() if isinstance(data, str) else data))
    return list(read_record_file(file, "f", suffix, text_column, join_turns))


def read_texts(data, suffix, **options):
    items = read_items(data, suffix, **options)
    return [f"! {item.error}" if isinstance(item, Failure) else item.text for item in items]


def read_company_text(data, suffix):
    """Return the paragraphs that are attributed to the company."""
    paragraphs = []
    for item in read_items(data, suffix):
        if not isinstance(item, Failure):
            document = add_structure(item)
            ends = [turn.start for turn in document.turns[1:]] + [None]
            for turn, end in zip(document.turns, ends, strict=True):
                paragraphs += document.text[turn.start : end].split("\n\n") * turn.for_company
    return list(filter(None, paragraphs))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("read-spaced-headers.csv", []),
        ("read-title-column.csv", [GUIDANCE]),
        ("read-late-speaker.jsonl", ["Welcome to the call."] * 20),
        ("read-opening-quote.tsv", [f'"Strong year," she said. {GUIDANCE}']),
        ("read-short-row.csv", ["We expect capex of $50 million."]),
        ("read-extra-comma.csv", []),
        ("read-turns.json.gz", []),
    ],
)
def test_regression_files(name, expected):
    data = (CASES / name).read_bytes()
    data = gzip.decompress(data) if name.endswith(".gz") else data
    assert read_company_text(data, Path(name.removesuffix(".gz")).suffix) == expected


@pytest.mark.parametrize("suffix", SUFFIXES)
class TestEveryFormat:
    @pytest.mark.parametrize(
        "names",
        [
            ("Speaker Name", "Speaker Title", "Text"),
            (" SPEAKER ", "JOB-TITLE", "CONTENT"),
            ("speakerName", "position", "body"),
            ("name", "title", "speech"),
            ("name", "role", "text"),
            ("ignored", "role", "text"),
            ("ignored", "title", "text"),
        ],
    )
    def test_column_names(self, suffix, names):
        rows = [dict(zip(names, row.values(), strict=True)) for row in (CFO, ANALYST)]
        assert read_company_text(rows, suffix) == [GUIDANCE]

    def test_text_column_option(self, suffix):
        rows = [{"text": "No.", "Full Text": GUIDANCE}]
        assert read_texts(rows, suffix, text_column="full_text") == [GUIDANCE]

    def test_first_nonempty_text_column_is_read(self, suffix):
        rows = [{"text": " ", "transcript": GUIDANCE}, {"text": QUESTION, "transcript": "No."}]
        assert read_texts(rows, suffix) == [GUIDANCE, QUESTION]

    def test_missing_text_column_is_reported_once(self, suffix):
        with pytest.raises(InputError, match="The file has no text column"):
            read_items([{"words": GUIDANCE}] * 30, suffix)

    @pytest.mark.parametrize("count", [25, 1500])
    def test_late_speaker(self, suffix, count):
        rows = [{"text": "Welcome."}] * count + [ANALYST, CFO]
        assert read_company_text(rows, suffix) == ["Welcome."] * count + [GUIDANCE]

    def test_empty_speaker_column_does_not_join_texts(self, suffix):
        rows = [{"id": "a", "speaker": "", "text": "One."}, {"speaker": "nan", "text": "Two."}]
        assert read_texts(rows, suffix) == ["One.", "Two."]

    def test_record_without_speaker_continues_turn(self, suffix):
        rows = [CFO, {"text": "More."}, ANALYST | {"text": ""}, {"text": QUESTION}]
        assert read_company_text(rows, suffix) == [GUIDANCE, "More."]

    def test_other_employer_marks_analyst(self, suffix):
        rows = [
            CFO | {"company": "Acme, Inc."},
            ANALYST | {"role": "Managing Director", "company": "Harbor"},
            CFO | {"speaker": "Lee Park", "role": "Treasurer", "company": "Acme"},
        ]
        rows = [row | {"ticker": "ACME"} for row in rows]
        assert read_company_text(rows, suffix) == [GUIDANCE] * 2

    def test_name_and_headline_are_not_a_speaker(self, suffix):
        row = {"name": "Acme", "ticker": "ACME", "title": "Acme names new CFO", "text": GUIDANCE}
        assert read_texts([row] * 2, suffix) == [GUIDANCE] * 2

    def test_speaker_type_marks_analyst(self, suffix):
        row = ANALYST | {"role": "Managing Director", "speaker_type": "Analysts"}
        assert read_company_text([CFO, row], suffix) == [GUIDANCE]

    @pytest.mark.parametrize(
        ("title", "speakers", "expected_role"),
        [
            ("Harbor Analyst Day", "A", None),
            ("Harbor Securities Roadshow", "AB", None),
            ("Analyst", "AB", "Analyst"),
            ("Conference Call Operator", "A", "Conference Call Operator"),
        ],
    )
    def test_title_is_role_unless_it_names_event(self, suffix, title, speakers, expected_role):
        rows = [{"speaker": name, "title": title, "text": GUIDANCE} for name in speakers]
        [document] = read_items(rows, suffix)
        assert {turn.role for turn in document.turns} == {expected_role}

    @pytest.mark.parametrize(
        ("calls", "expected_sources"),
        [
            (
                [{"ticker": "ACME", "year": 2025, "quarter": quarter} for quarter in (3, 4)],
                ["f#ACME-Q3-2025", "f#ACME-Q4-2025"],
            ),
            (
                [{"symbol": "ACME", "date": day} for day in ("2025-07-28", "2025-10-28")],
                ["f#ACME-2025-07-28", "f#ACME-2025-10-28"],
            ),
            ([{"ticker": "ACME", "quarter": q} for q in ("Q3", "Q4")], ["f#ACME-Q3", "f#ACME-Q4"]),
            (
                [{"ticker": "ACME", "title": f"Acme Q{q} 2025 Earnings Call"} for q in (3, 4)],
                ["f#ACME", "f#ACME#"],
            ),
            ([{"call_id": name} for name in "aba"], ["f#a", "f#b", "f#a#"]),
            ([{"company": name} for name in ("Acme", "Pine")], ["f#Acme", "f#Pine"]),
        ],
    )
    def test_calls_are_split_with_distinct_sources(self, suffix, calls, expected_sources):
        rows = [call | turn for call in calls for turn in (CFO, ANALYST)]
        documents = read_items(rows, suffix)
        assert {document.text for document in documents} == {f"{GUIDANCE}\n\n{QUESTION}"}
        assert len({document.source for document in documents}) == len(calls)
        for document, expected in zip(documents, expected_sources, strict=True):
            assert document.source.startswith(expected)

    @pytest.mark.parametrize(
        ("contexts", "expected"),
        [
            ([{"ticker": "NYSE: acme"}, {}, {}], Metadata("ACME")),
            ([{"company": name} for name in ("Acme", "Harbor Capital", "Acme")], Metadata()),
            (
                [{"date": f"2025-10-28 17:0{minute}"} for minute in range(3)],
                Metadata(date="2025-10-28"),
            ),
            ([{"call": "a", "date": f"2025-10-2{day}"} for day in (8, 8, 9)], Metadata()),
        ],
    )
    def test_one_call_is_not_split(self, suffix, contexts, expected):
        rows = [a | b for a, b in zip(contexts, (CFO, ANALYST, CFO), strict=True)]
        assert [document.metadata for document in read_items(rows, suffix)] == [expected]

    @pytest.mark.parametrize(
        ("fields", "expected"),
        [
            (
                {"Company": "Acme", "Ticker": "ACME", "Date": "Oct. 28, 2025", "Quarter": "3Q25"},
                Metadata("ACME", "2025-10-28", "Q3 2025"),
            ),
            (
                {"company_name": "Acme", "fiscal_year": 2026.0, "year": 2025, "quarter": 1.0},
                Metadata("Acme", None, "Q1 2026"),
            ),
            ({"date": "01/02/2025", "quarter": "Q3", "ticker": "N/A"}, Metadata()),
        ],
    )
    def test_metadata(self, suffix, fields, expected):
        [document] = read_items([fields | {"text": GUIDANCE}], suffix)
        assert document.metadata == expected

    def test_turns_are_not_joined_for_tweets(self, suffix):
        assert read_texts([CFO, ANALYST], suffix, join_turns=False) == [GUIDANCE, QUESTION]

    def test_corrupt_file_raises_only_input_errors(self, suffix):
        rng = random.Random(0)
        context = {"ticker": "ACME", "quarter": "Q3 2025", "date": "2025-10-28", "id": 'é"\n'}
        original = serialize([context | CFO, context | ANALYST], suffix)
        failure_count = 0
        for _ in range(300):
            data = bytearray(original[: rng.randrange(1, 4 * len(original))])
            for _ in range(rng.randrange(4)):
                data[rng.randrange(len(data))] = rng.choice([*b'",\t\n[{0', rng.randrange(256)])
            try:
                items = read_items(bytes(data), suffix)
            except InputError:
                failure_count += 1
            else:
                failure_count += any(isinstance(item, Failure) for item in items)
        assert failure_count > 50


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.text('ab1é$",;|\n. ').map("A{}.".format), min_size=1, max_size=4),
    st.sampled_from(SUFFIXES),
)
def test_texts_round_trip(texts, suffix):
    rows = [{"id": index, "text": text, "note": "x"} for index, text in enumerate(texts)]
    assert read_texts(rows, suffix) == texts


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
@pytest.mark.parametrize("row", [{"speaker": "", "text": GUIDANCE}, CFO])
def test_large_file_is_streamed(suffix, row):
    rows = [row | {"call_id": index // 10 if row is CFO else ""} for index in range(20_000)]
    data = io.BytesIO(serialize(rows, suffix))
    items = read_record_file(io.BufferedReader(data), "f", suffix, None, True)
    assert len(list(islice(items, 5))) == 5
    assert data.tell() < len(data.getvalue()) / 4


def test_records_before_truncation_are_read():
    data = gzip.compress(serialize([{"text": GUIDANCE}] * 5, ".jsonl"))[:-4]
    items = read_record_file(gzip.open(io.BytesIO(data)), "f", ".jsonl", None, True)  # noqa: SIM115
    assert [item.text for item in islice(items, 5)] == [GUIDANCE] * 5
    with pytest.raises(EOFError):
        next(items)


class TestJson:
    @pytest.mark.parametrize("suffix", [".json", ".jsonl"])
    @pytest.mark.parametrize(
        "text",
        [
            json.dumps([CFO, ANALYST]),
            json.dumps([CFO, ANALYST], indent=1),
            f"\n[{json.dumps(CFO)},\n{json.dumps(ANALYST)}]",
            json.dumps({"turns": [CFO, ANALYST]}, indent=1),
            f"{json.dumps(CFO)}\n{json.dumps(ANALYST)}",
        ],
    )
    def test_either_suffix_holds_either_format(self, suffix, text):
        assert read_company_text(text, suffix) == [GUIDANCE]

    @pytest.mark.parametrize(
        "wrapper",
        [
            {"data": {"transcript": [CFO, ANALYST]}},
            {"summary": [{"text": QUESTION}], "remarks": [CFO], "qa": [ANALYST]},
            {"text": f"{GUIDANCE} {QUESTION}", "segments": [CFO, ANALYST]},
            {"text": GUIDANCE, "qa": [ANALYST]},
            {"title": "Analyst", "turns": [{"speaker": "Dana Reyes", "text": GUIDANCE}]},
            {"turns": [CFO, {"speaker": {"name": "Roe", "title": "Analyst"}, "text": QUESTION}]},
            {
                "participants": [{"name": "John Roe", "role": "analyst"}],
                "transcript": [CFO, {"name": "John Roe", "speech": [QUESTION, QUESTION]}],
            },
        ],
    )
    def test_wrapped_turns(self, wrapper):
        context = {"symbol": "ACME", "metadata": {"quarter": "2025Q3", "date": "2025-10-28"}}
        data = json.dumps(context | wrapper)
        [document] = read_items(data, ".json")
        assert (document.source, document.metadata) == ("f", ("ACME", "2025-10-28", "Q3 2025"))
        assert read_company_text(data, ".json") == [GUIDANCE]

    @pytest.mark.parametrize(
        ("section", "expected"), [("Q&A", "qa"), ("questions", "qa"), ("quarterly_review", None)]
    )
    def test_sections(self, section, expected):
        for content in ({section: [CFO]}, [CFO | {"section": section}]):
            [document] = read_items(json.dumps(content), ".json")
            assert document.turns[0].section == expected

    @pytest.mark.parametrize("suffix", [".json", ".jsonl", ".parquet"])
    def test_each_row_can_wrap_a_call(self, suffix):
        documents = read_items([{"transcript": [CFO, ANALYST]}] * 2, suffix)
        assert [(item.source, len(item.turns)) for item in documents] == [("f#1", 2), ("f#2", 2)]

    def test_each_line_can_be_a_list_of_turns(self):
        documents = read_items(f"{json.dumps([CFO, ANALYST])}\n" * 3, ".jsonl")
        assert [len(document.turns) for document in documents] == [2, 2, 2]

    @pytest.mark.parametrize(
        ("content", "has_turns"),
        [
            ([{"name": "Dana Reyes", "text": GUIDANCE}], True),
            ({"name": "Acme", "text": GUIDANCE}, False),
            ([{"name": "Acme", "transcript": GUIDANCE}], False),
            ([{"name": "Acme", "text": GUIDANCE * 500}], False),
        ],
    )
    def test_name_of_whole_transcript_is_not_a_speaker(self, content, has_turns):
        [document] = read_items(json.dumps(content), ".json")
        assert bool(document.turns) == has_turns

    def test_hashtags_are_not_records(self):
        entities = {"entities": {"hashtags": [{"text": "stocks"}]}}
        first, second = read_texts([entities | {"text": GUIDANCE}, entities], ".jsonl")
        assert (first, second[:29]) == (GUIDANCE, "! Record 2 has no text column")

    def test_text_keeps_its_own_line_ends(self):
        text = f"Outlook\r\n\r\n{GUIDANCE}"
        assert read_texts([{"text": text}], ".jsonl") == [text]

    @pytest.mark.parametrize(
        ("line", "cause"),
        [
            (b"{oops", "Line 2 is not valid JSON"),
            (b"[" * 500_000, "Line 2 is not valid JSON"),
            (b"1" * 5000, "Line 2 is not valid JSON"),
            (b"[]", "Record 2 is not a JSON object"),
            (b'{"text": 5}', "The text field of record 2 is not a string"),
            (b'{"words": "a"}', "Record 2 has no text column"),
            (b'{"text": "4\xe2\x80\x935 caf\xe9"}', "Line 2 contains NUL bytes or mixes encodings"),
        ],
        ids=lambda value: value[:20],
    )
    def test_bad_line_is_reported_and_skipped(self, line, cause):
        valid_line = serialize([{"text": GUIDANCE}], ".jsonl")
        first, error, last = read_texts(valid_line + line + b"\n" + valid_line, ".jsonl")
        assert first == last == GUIDANCE
        assert cause in error

    def test_continuation_of_bad_line_is_not_attributed_to_company(self):
        data = f'{json.dumps(CFO)}\n{json.dumps(ANALYST)[:-9]}\n{{"text": "{QUESTION}"}}'
        assert read_company_text(data, ".jsonl") == [GUIDANCE]


class TestCsv:
    @pytest.mark.parametrize(
        ("data", "cause"),
        [
            ("id,text\n1,Sales of $1,410 million.", "cell count of 3"),
            ("text\nSales of $1,410 million.", "cell count of 2"),
            ("id,text,note\n1,Sales of $5, or 10% more.,", "cell count of 4"),
            ("id,text,note\n1,Sales of $1,410 million.", "split inside the number"),
            ("id,text,note\n1,Sales of $5, or 10% more.", "split at a comma"),
            ("id,text\nSales of $1,410 million.", "split inside the number"),
            ('id,company,text\n1,"Sales of $410 million."', "cell count of 2"),
            ('id,text,speaker\n1,"Sales of $410 million."', "cell count of 2"),
            ("id,text,note\n1,Sales of $41", "cell count of 2"),
            ("id,text,note\n1,EPS of $4.", "cell count of 2"),
            ("id,text\n1,Sales of $410\nmillion.", "may continue on the next line"),
            ('id,text\n1,"Sales of $41', "invalid quoting"),
            ('id,text\n1,"Sales" of $410 million.', "invalid quoting"),
            ('id\ttext\n1\t"Sales of $41', "unclosed quote"),
            ("id,text\n1,Sales of $4\x0010 million.", "contains NUL bytes"),
        ],
    )
    def test_shifted_or_truncated_row_is_an_error(self, data, cause):
        texts = read_texts(data, ".csv")
        assert all(text.startswith("! Row") for text in texts)
        assert texts[0].startswith("! Row 2")
        assert cause in texts[0]

    @pytest.mark.parametrize(
        "data",
        [
            'id,text,note\n1,"{}"\n',
            'id,text,note\n1,"{}",a,,\n',
            'id,text,,\n1,"{}"\n',
            'Transcript\n\nID;Text\n;\n1;"{}"\n\n',
            'Text\n\n"{}"',
            "id|text\n1|{}",
            'id, text\n1, "{}"',
            'text,Text\n,"{}"',
        ],
    )
    def test_harmless_irregularities(self, data):
        assert read_texts(data.format(GUIDANCE), ".csv") == [GUIDANCE]

    @pytest.mark.parametrize(
        "texts",
        [
            ['"Strong year, she said.', "Sales rose.", '"Good," he said.', "Costs fell."],
            ['"Strong year, she said.', 'The screen is 5"'],
            ['"Strong year, she said.', "Sales rose."],
        ],
    )
    def test_quotes_in_unquoted_tsv_are_text(self, texts):
        data = "id\ttext\n" + "".join(f"{index}\t{text}\n" for index, text in enumerate(texts))
        assert read_texts(data, ".tsv") == texts

    def test_single_column_tsv_keeps_commas(self):
        assert read_texts(f"text\n{GUIDANCE}", ".tsv") == [GUIDANCE]


def test_parquet_timestamp_is_date():
    rows = [{"date": datetime.datetime(2025, 10, 28, 17), "text": GUIDANCE}]
    assert read_items(rows, ".parquet")[0].metadata.date == "2025-10-28"


class TestLimits:
    @pytest.mark.parametrize(
        ("module", "limit", "suffix", "data"),
        [
            (json_records, "MAX_JSON_CONTAINERS", ".json", [{}] * 101),
            (json_records, "MAX_JSON_CONTAINERS", ".jsonl", "[\n" + "{},\n" * 101),
            (json_records, "MAX_JSON_VALUES", ".jsonl", [{"text": "a", "b": [0] * 101}]),
            (decoding, "MAX_FILE_BYTES", ".json", [{"text": "a" * 101}]),
            (decoding, "MAX_RECORD_CHARS", ".jsonl", [{"text": "a" * 101}]),
            (csv_records, "MAX_ROW_DELIMITERS", ".csv", "text\na" + "," * 101),
            (csv_records, "MAX_ROW_DELIMITERS", ".csv", 'text\n"' + "a\n" * 101),
            (parquet_records, "MAX_RECORD_CHARS", ".parquet", [{"text": "a" * 101}]),
            (parquet_records, "MAX_JSON_VALUES", ".parquet", [{"text": [""] * 101}]),
            (records, "MAX_CONSECUTIVE_EMPTY_RECORDS", ".jsonl", "\n" * 101),
            (records, "MAX_CONSECUTIVE_EMPTY_RECORDS", ".csv", "id,text\n" + "1,\n" * 101),
            (records, "MAX_CONSECUTIVE_EMPTY_RECORDS", ".parquet", [{"text": None}] * 101),
            (records, "MAX_CALL_RECORDS", ".csv", [CFO] * 101),
            (csv_records, "MAX_CSV_COLUMNS", ".csv", "text" + "," * 101),
            (records, "MAX_CONSECUTIVE_BAD_RECORDS", ".csv", "speaker,text\n" + "a,\n" * 101),
            (records, "MAX_CONSECUTIVE_BAD_RECORDS", ".jsonl", "x\n" * 101),
        ],
        ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
    )
    def test_file_over_limit_is_refused(self, monkeypatch, module, limit, suffix, data):
        monkeypatch.setattr(module, limit, 100)
        with pytest.raises(LimitError, match="100 "):
            read_items(data, suffix)

    def test_only_consecutive_records_count(self, monkeypatch):
        monkeypatch.setattr(records, "MAX_CONSECUTIVE_EMPTY_RECORDS", 2)
        monkeypatch.setattr(records, "MAX_CONSECUTIVE_BAD_RECORDS", 2)
        assert read_texts('x\n\n{"text": "a"}\n' * 5, ".jsonl").count("a") == 5

    def test_call_over_text_limit_fails_alone(self, monkeypatch):
        monkeypatch.setattr(records, "MAX_TEXT_CHARS", 150)
        failure, document = read_items([CFO | {"call": name} for name in "aaaaab"], ".csv")
        assert (failure.source, type(failure.error), document.source) == ("f#a", LimitError, "f#b")


def test_turns_with_different_times_on_an_ambiguous_date_are_one_call():
    rows = [CFO | {"date": "03/04/2026 9:00"}, ANALYST | {"date": "03/04/2026 9:05"}]
    assert len(read_items(rows, ".csv")) == 1
