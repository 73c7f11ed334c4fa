from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finnum.errors import FormatError, LimitError
from finnum.inputs.files import parse_item, read_items
from finnum.inputs.subtitles import MAX_SUBTITLE_LINES, parse_subtitles

TIMING = "00:01.000 --> 00:04.000 align:start"


def create_vtt(*payloads):
    return "WEBVTT\nKind: captions\n\n" + "".join(f"{TIMING}\n{text}\n\n" for text in payloads)


def create_srt(*payloads, separator="\n\n"):
    return separator.join(
        f"{number}\n00:00:01,000 --> 00:00:04,000\n{text}"
        for number, text in enumerate(payloads, 1)
    )


def parse_text(source):
    return parse_subtitles(source.encode()).text


@pytest.mark.parametrize("suffix", [".vtt", ".srt"])
def test_regression_case(tmp_path, suffix):
    path = tmp_path / f"call{suffix}"
    path.write_bytes((Path(__file__).parent / "cases/read-subtitles.vtt").read_bytes())
    (item,) = read_items([str(path)], None, True)
    document = parse_item(item, with_structure=True)
    assert document.text == "For 2026, we expect revenue of $410 million to $430 million."
    assert document.turns[-1].speaker == "Dana Reyes"


@pytest.mark.parametrize("create_file", [create_vtt, create_srt])
@pytest.mark.parametrize(
    ("payloads", "expected"),
    [
        (["$410\\Nmillion"], "$410 million"),
        (["up 3", "to", "5", "percent"], "up 3 to 5 percent"),
        (
            ["<c.loud>$4</c><00:00:02.000><b>10</b>", '{\\an8}<font size="9">million'],
            "$410 million",
        ),
        (["<5% or >50%, R&amp;D&nbsp;&lt;3%"], "<5% or >50%, R&D <3%"),
        (
            ["we expect\n$410", "$410\nmillion", "million\nin 2026"],
            "we expect $410 million in 2026",
        ),
        (["we", "we expect", "we expect $410"], "we expect $410"),
        (["10", "100 bps"], "10 100 bps"),
        ([" \nwe expect", "we expect\n ", "we expect\n$410"], "we expect $410"),
        (["we expect\n\n$410", "million"], "we expect $410 million"),
        (["Dana: $410", "Dana: million.", "Owen: Thanks."], "Dana: $410 million.\n\nOwen: Thanks."),
        (["Dana: Hello.", ">> Thanks.", ">> Dana: Yes."], "Dana: Hello.\n\nThanks.\n\nDana: Yes."),
        (
            ["Dana: Hello.", "owen: Thanks.", "Dana: Yes."],
            "Dana: Hello. owen: Thanks.\n\nDana: Yes.",
        ),
    ],
)
def test_payloads(create_file, payloads, expected):
    assert parse_text(create_file(*payloads)) == expected


def test_identifiers_and_comments_are_removed():
    source = (
        f"WEBVTT\n\nSTYLE\n::cue {{ color: red }}\n\nintro-1\n{TIMING}\n$410\n\n"
        f"NOTE It was\n$390.\n\n7f3a/12-0\n{TIMING}\nmillion\n\nNOTE End"
    )
    assert parse_text(source) == "$410 million"


def test_voices_are_turns():
    source = create_vtt(
        "<v.loud Dana Reyes>Sales", "rose.</v> <v Owen Pryce>Thanks.", "<v\xa0Dana Reyes>Thanks."
    )
    document = parse_subtitles(source.encode())
    assert document.text == "Sales rose.\n\nThanks.\n\nThanks."
    assert [turn[:2] for turn in document.turns] == [
        (0, "Dana Reyes"),
        (13, "Owen Pryce"),
        (22, "Dana Reyes"),
    ]


def test_invalid_file_is_refused():
    with pytest.raises(FormatError, match="no subtitle cue"):
        parse_text("We expect $410 million.")
    with pytest.raises(LimitError):
        parse_text(create_vtt("a" + "\n" * MAX_SUBTITLE_LINES))


@given(
    st.lists(st.integers(0, 30).map(str), min_size=1, unique=True),
    st.sampled_from(["\n", "\n\n", "\n \n\n"]),
    st.sampled_from(["\n", "\r\n", "\r\r\n"]),
)
def test_cue_numbers_are_told_from_text(numbers, separator, line_end):
    source = create_srt(*numbers, separator=separator).replace("\n", line_end)
    assert parse_text(source) == " ".join(numbers)


@pytest.mark.parametrize(
    "label", ["[SPEAKER_00]: ", "[Dana Reyes] ", "(Dana Reyes)\n", "DANA:\n", "+1 555 010 2030: "]
)
def test_repeated_label_does_not_split_an_amount(label):
    source = create_srt(f"{label}about $410", f"{label}million.")
    assert parse_text(source) == f"{label.strip()} about $410 million."


def test_continuation_ellipses_are_dropped():
    source = create_srt("Well...", "about $410...", "...million.")
    assert parse_text(source) == "Well... about $410 million."


@pytest.mark.parametrize("sound", ["[cough]", "(COUGHS)", "[Clears Throat]", "[ Music ]"])
def test_sound_description_is_dropped(sound):
    assert parse_text(create_srt(f"$410 {sound} million to $430", sound, "million")) == (
        "$410 million to $430 million"
    )


@pytest.mark.parametrize("text", ["$4 [inaudible] million", "$410 [million]", "Media (Music)"])
def test_other_bracketed_text_is_kept(text):
    assert parse_text(create_srt(text)) == text


@pytest.mark.parametrize(
    "label",
    [
        *("Speaker 1: ", "SPEAKER_00: ", "Speaker 100: ", "Speaker 1 : ", "Speaker 1:"),
        *("[SPEAKER_00] ", "(Speaker 1) ", "- Speaker 1: ", ">> Speaker 1: ", "Speaker 1 (Dana): "),
    ],
)
def test_numbered_label_does_not_split_an_amount(label):
    source = create_vtt(f"{label}about $410", f"{label}million.")
    assert parse_text(source) == f"{label.removeprefix('>> ')}about $410 million."
