import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finnum.errors import FormatError
from finnum.inputs.decoding import decode, read_lines

TEXT = "Outlook\n\nWe expect €1.2–€1.4 billion.\nIt’s RENÉ’S café.\n"


def decode_stream(data):
    return "".join(read_lines(io.BufferedReader(io.BytesIO(data))))


@pytest.mark.parametrize("decoder", [decode, decode_stream])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encoding_and_line_end_do_not_change_text(decoder, encoding, line_end):
    assert decoder(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


@settings(derandomize=True, max_examples=100)
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_round_trips(text, encoding):
    assert decode(text.encode(encoding)) == decode_stream(text.encode(encoding)) == text


@pytest.mark.parametrize("decoder", [decode, decode_stream])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("text", ["$4.40–$4.50", "−2%", "£5 million", "“€5”"])
def test_mixed_encodings_are_refused(decoder, encoding, text):
    with pytest.raises(FormatError, match="mixes UTF-8 with another encoding"):
        decoder(text.encode(encoding) + " café".encode("cp1252"))


@pytest.mark.parametrize("decoder", [decode, decode_stream])
@pytest.mark.parametrize(
    "data", [b"\x89PNG\0\0\0\rIHDR", b"\x81\x8d\x90", TEXT.encode("utf-16-le"), b"a\0b"]
)
def test_binary_data_is_refused(decoder, data):
    with pytest.raises(FormatError, match="is not text"):
        decoder(data)


@pytest.mark.parametrize("decoder", [decode, decode_stream])
def test_truncated_utf16_is_refused(decoder):
    with pytest.raises(FormatError, match="Save it as UTF-8"):
        decoder(TEXT.encode("utf-16")[:-1])


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf"])
def test_empty_text_logs_no_warning(data, caplog):
    assert (decode(data), caplog.records) == ("", [])
