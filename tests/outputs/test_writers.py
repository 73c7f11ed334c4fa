import csv
import json
import os
import shutil
from decimal import Decimal

import openpyxl
import pyarrow.parquet
import pytest
from playwright.sync_api import sync_playwright

HOSTILE = "=HYPERLINK(A) <img src=x onerror=alert(x)> \x1b We expect sales to fall 0.1% to 0.3%."


@pytest.fixture
def write(finnum, tmp_path):
    def extract(name, text=HOSTILE):
        assert finnum("extract", "--out", tmp_path / name, stdin=text.encode())[0] == 0
        return tmp_path / name

    return extract


def test_csv(write):
    (row,) = csv.DictReader(write("rows.csv").read_text("utf-8").splitlines())
    assert (row["low"], row["high"], row["period"], row["quote"]) == (
        "-0.3",
        "-0.1",
        "",
        f"'{HOSTILE}",
    )


def test_jsonl(write):
    row = json.loads(write("rows.jsonl").read_bytes(), parse_float=Decimal)
    assert (row["low"], row["is_change"], row["period"], row["quote"]) == (
        Decimal("-0.3"),
        True,
        None,
        HOSTILE,
    )


def test_parquet(write):
    (row,) = pyarrow.parquet.read_table(write("rows.parquet")).to_pylist()
    assert (row["low"], row["period"], row["quote"]) == (Decimal("-0.3"), None, HOSTILE)
    assert pyarrow.parquet.read_table(write("none.parquet", "No figures.")).column_names == list(
        row
    )


def test_xlsx(write):
    header, cells = openpyxl.load_workbook(write("rows.XLSX")).active.rows
    row = {name.value: cell for name, cell in zip(header, cells, strict=True)}
    assert (row["low"].value, row["period"].value, row["quote"].data_type) == (-0.3, None, "s")


def test_the_terminal_gets_no_escape_codes(finnum, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "[red]\x1b[2J", "text": HOSTILE}))
    _, printed, _ = finnum("extract", tmp_path / "a.jsonl")
    assert "-0.3% to -0.1%" in printed
    assert "[red] [2J" in printed


def test_the_terminal_title_has_the_metadata(finnum, call):
    _, printed, _ = finnum("extract", "--company", "EXT", stdin=call.encode())
    assert printed.startswith("stdin: EXT, Q3 2025\n")


def test_an_input_is_never_overwritten(finnum, tmp_path):
    (tmp_path / "calls").mkdir()
    source = tmp_path / "calls/a.csv"
    source.write_text("text\nUp 5%.")
    os.link(source, tmp_path / "alias.csv")
    for out in (source, tmp_path / "alias.csv"):
        status, _, errors = finnum("extract", tmp_path / "calls", "--out", out)
        assert (status, source.read_text()) == (1, "text\nUp 5%.")
        assert "is also an input path" in errors


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on the PATH")
def test_the_page_in_chromium(write, call):
    path = write("rows.html", f"{call}\n{'Filler words here. ' * 900}\n\n{HOSTILE}")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=quiet
        ).new_page()
        events = []
        for event in ("request", "pageerror", "dialog"):
            page.on(event, lambda happened: events.append(happened))
        page.goto(path.as_uri())
        guidance = page.locator("tbody tr:visible td:nth-child(4)")

        page.get_by_role("button", name="Guidance").click()
        assert guidance.first.inner_text() == "-5% to -3%"
        page.get_by_role("button", name="Guidance").click()
        assert guidance.first.inner_text() == "$1.2B to $1.25B"

        page.fill("input", "HYPERLINK")
        assert guidance.all_inner_texts() == ["-0.3% to -0.1%"]
        guidance.click()
        quote = page.locator(".quote.chosen")
        assert quote.text_content() == HOSTILE
        assert 0 < quote.bounding_box()["y"] < page.viewport_size["height"]
        assert page.locator("img").count() == 0
        assert [event.url for event in events] == [path.as_uri()]
