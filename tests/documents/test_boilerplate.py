from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finnum.documents.boilerplate import remove_boilerplate
from finnum.documents.lines import MAX_LINE_COUNT
from finnum.documents.turns import find_turns
from finnum.errors import LimitError
from finnum.text.sentences import split_sentences

PAGE_BREAKS = {
    "refinitiv": "\n6\nREFINITIV STREETEVENTS | Contact Us\n©2021 Refinitiv. All rights reserved.\n"
    "JULY 29, 2021 / 12:30PM, EXM - Q2 2021 Example Earnings Call\n",
    "factset": "\nExample Corp. (EXM)\nQ4 2020 Earnings Call\nCorrected Transcript\n24-Feb-2021\n"
    "1-877-FACTSET\n11\nCopyright © 2001-2021 FactSet CallStreet, LLC\n",
    "page label": "\n\nPage 2 of 7\n\n",
    "edgar": "\n\n(more)\n<PAGE>\n\n",
    "number": "\n\n7\n\n",
    "form feed": "\n7\f",
    "blank line": "\n\n",
}
PROSE = "Demand was steady in all of the regions that we serve. " * 8


@pytest.mark.parametrize("page_break", PAGE_BREAKS.values(), ids=PAGE_BREAKS)
def test_page_break_does_not_split_a_range(page_break):
    text = remove_boilerplate(f"We expect revenue of $1.2 to{page_break}$1.4 billion.").text
    assert " ".join(text.split()) == "We expect revenue of $1.2 to $1.4 billion."
    assert len(split_sentences(text)) == 1


def test_running_header_is_removed_and_repeated_answer_is_kept():
    pages = [f"Example Corp Annual Meeting\nPoint {n} is made.\nThank you.\n{n}" for n in (1, 2, 3)]
    text = remove_boilerplate("\f".join(pages)).text
    assert text.splitlines() == [
        line for n in (1, 2, 3) for line in (f"Point {n} is made.", "Thank you.")
    ]


@pytest.mark.parametrize("separator", ["\f", "\n"])
def test_header_before_a_speaker_is_removed(separator):
    speakers = ["Operator", "Ann Reed", "Lee Wong", "Ann Reed"]
    source = separator.join(
        f"Record of the Example Limited Q4 2025 Results Call Page {n} of 4\n{speaker}: Hello."
        for n, speaker in enumerate(speakers, 1)
    )
    text = remove_boilerplate(source).text
    assert text == "\n\n".join(f"{speaker}: Hello." for speaker in speakers)


@pytest.mark.parametrize("template", ["{}", "- {} -", "{} of 3"])
def test_incrementing_page_numbers_are_removed(template):
    source = "".join(f"{PROSE}\n{template.format(n)}\n" for n in (1, 2, 3))
    assert remove_boilerplate(source).text.split() == (PROSE * 3).split()


def test_vendor_cover_is_removed():
    transcript = "CORPORATE PARTICIPANTS\nAnn Reed - CFO\nPRESENTATION\nHello."
    source = f"EDITED TRANSCRIPT\nOVERVIEW:\nCo. expects $5b.\n{transcript}"
    assert remove_boilerplate(source).text.split() == transcript.split()


@pytest.mark.parametrize(
    "source",
    [
        "(b) Capex is flat.\n\n(c) 2026 sales are flat.",
        "© 2026 Example. We expect revenue of $5 billion.",
        "Stores\n12\n13\n14\nTotal",
        "New stores\n\n12\n\nClosed stores\n\n13\n\nSegments that grew\n\n3 of 4",
        "New stores\n12\fClosed stores\n7\fTotal",
        f"{PROSE}\n41\n{PROSE}\n42\n{PROSE}",
        "\f".join(
            f"Region {letter}\nStores {n}" for letter, n in zip("abc", (12, 15, 31), strict=True)
        ),
        "\f".join(f"(in millions)\nQ1 Q2\nRow {letter}\nStores | 12" for letter in "abc"),
        "\f".join(f"Fiscal 2026 Outlook\nItem {letter}" for letter in "abc"),
        "\f".join(f"Ann Reed -- CFO\nPoint {letter}." for letter in "abc"),
    ],
)
def test_content_is_kept(source):
    assert remove_boilerplate(source).text.split() == source.split()


def test_content_next_to_a_page_label_is_kept():
    text = remove_boilerplate("Stores\n12\nPage 3 of 4\nEarnings per share (EPS)").text
    assert text == "Stores\n12\nEarnings per share (EPS)"


def test_table_rows_remain_paragraphs():
    source = "\n\n".join(f"Sales in the region number {n} | {n}.5 | up slightly" for n in range(9))
    assert remove_boilerplate(source).text == source


def test_line_count_is_limited():
    with pytest.raises(LimitError, match="500,000 non-blank lines"):
        remove_boilerplate("a\n" * (MAX_LINE_COUNT + 1))


FRAGMENTS = [
    *("Operator", "Ann Reed -- CFO", "Tom Hale", "Analyst, Bank Q", "Ann Reed: Hi.", "Q:", "A:"),
    *("Executives", "Analysts", "Presentation", "Summary", "Refinitiv StreetEvents", "Q&A"),
    *("Our next question is from Tom.", "Do you see 5%?", "Sure. We do.", "up 5% to", "[1]"),
    *("7", "1", "Page 1", "", "\f", "-" * 12, " - "),
]
SOURCES = st.lists(
    st.tuples(st.sampled_from(FRAGMENTS) | st.text(max_size=12), st.sampled_from(["\n", " "])),
    max_size=25,
).map(lambda pairs: "".join(fragment + separator for fragment, separator in pairs))


@settings(derandomize=True, deadline=None)
@given(SOURCES)
def test_offsets_map_to_the_source_and_turns_are_ordered(source):
    rewriter = remove_boilerplate(source)
    text = rewriter.text
    for new, old, length in rewriter.offset_map:
        assert text[new : new + length] == rewriter.source[old : old + length]
    assert len(rewriter.source) == len(source)
    turns = find_turns(text)
    assert turns[0].start == 0
    assert all(first.start <= second.start <= len(text) for first, second in pairwise(turns))


@pytest.mark.parametrize("page_break", ["\n\n", "\n\n2\n<PAGE>\n\n", "\n\n2\n\f"])
def test_a_page_break_does_not_separate_a_number_from_its_scale(page_break):
    text = remove_boilerplate(f"We expect revenue of $410{page_break}million this year.").text
    assert text == "We expect revenue of $410\nmillion this year."


def test_a_table_label_is_not_the_unit_of_the_number_above_it():
    text = "The number of our stores was 410\n\nPercent of sales"
    assert remove_boilerplate(text).text == text
