"""Markdown files: CommonMark, with GitHub's tables, strikethrough and footnotes."""

import re

from ..documents.schema import Document
from ..errors import LimitError
from ..limits import MAX_MARKDOWN_CHARS, MAX_MARKDOWN_DEPTH
from .builder import build_document
from .decoding import decode
from .html_blocks import read_html_blocks

# The first key distinguishes it from a speaker's turn between two thematic breaks.
_FRONT_MATTER = re.compile(
    r"""\A---\ *+\n (?=[a-z]|Title:) [\w-]++:.*+\n
        (?: (?:[\w-]++:|[ \t\#]|-\ ) .*+\n )*+
        (?:---|\.\.\.)\ *+$""",
    re.MULTILINE | re.VERBOSE,
)
_PARAGRAPH = re.compile(r"(?:^[ \t]*+\S.*+\n?)++", re.MULTILINE)
_BLOCK_MARKER = re.compile(r"^[ \t]*+(?:[-*+]|\d{1,2}[.)]|#++)[ \t]", re.MULTILINE)
_WRAPPED_RANGE = re.compile(
    r"([$€£]\d[\d.,]*+(?<=\d)(?:[MBK]| [mb]illion)?|\d%) ?\n"
    r"(?=- (?:\\?[$€£]\d|[\d.]++(?:%| [mb]illion)))"
)
_FOOTNOTE_DEFINITION = re.compile(r"^ {0,3}\[\^[^\s\[\]]++\]:[ \t]*+", re.MULTILINE)
_FOOTNOTE_REFERENCE = re.compile(r"\[\^[^\s\[\]]++\]|\^\(?\d{1,2}\)?\^")
# Each match ends before a character that would otherwise be read as markup.
_BEFORE_LITERAL = re.compile(
    r"""^[ \t]*+(?:[-*+]\ ++)?(?=>=?[$€£]?\d)          # ">50%" is no quotation.
      | ^\ {0,3}\d{3,}+(?=[.)]\s)                       # "2026." starts no list.
      | \d(?=\*\d)                                      # "2*3*4" has no emphasis.
      | ^\ {0,3}(?=\[[^\]\n]++\]:\ *+[^\s:/\#]++\ *+$)  # "[Dana]: Yes." defines no link.
    """,
    re.MULTILINE | re.VERBOSE,
)
_PANDOC_SPAN = re.compile(r"\[([^\[\]]++)\]\{\.[\w-]++\}")
_TABLE = re.compile(r"^(\|.*\|) *+\n(\|[: ]*+-[-:| ]*+)((?:\n\|.*+)++)", re.MULTILINE)
# Converters write "**$410 **million", which CommonMark leaves as text.
_UNPARSED_BOLD = re.compile(r"\*\*([^*<>\n]++)\*\*")
_EN_DASH = re.compile(r"(?<=[\w%])--(?=[$€£]?\d)")  # Pandoc's spelling.


def parse_markdown(data: bytes) -> Document:
    from markdown_it import MarkdownIt

    text = decode(data)
    if len(text) > MAX_MARKDOWN_CHARS:
        raise LimitError(
            f"The file exceeds the limit of {MAX_MARKDOWN_CHARS:,} characters of Markdown. "
            "Split it, or change its suffix to .txt."
        )
    text = _PARAGRAPH.sub(_unwrap_range, _FRONT_MATTER.sub("", text))
    text = _FOOTNOTE_REFERENCE.sub("<sup>1</sup>", _FOOTNOTE_DEFINITION.sub("\n", text))
    text = _BEFORE_LITERAL.sub(r"\g<0>\\", text)
    text = _TABLE.sub(_pad_header, _PANDOC_SPAN.sub(r"\1", text))
    # `breaks` keeps each speaker's label at the start of its line.
    markdown = MarkdownIt("commonmark", {"breaks": True, "maxNesting": MAX_MARKDOWN_DEPTH})
    tokens = markdown.enable(["table", "strikethrough"]).parse(text)
    if any(token.level >= MAX_MARKDOWN_DEPTH - 1 for token in tokens):  # Deeper text is dropped.
        raise LimitError(
            f"The lists and quotations are nested more than {MAX_MARKDOWN_DEPTH} levels deep. "
            "Change the file's suffix to .txt."
        )
    html = markdown.renderer.render(tokens, markdown.options, {})
    html = _EN_DASH.sub("–", _UNPARSED_BOLD.sub(r"\1", html))
    return build_document(read_html_blocks(html))


def _unwrap_range(paragraph: re.Match[str]) -> str:
    """A line that starts with "- $430" continues a range, unless a list or heading is adjacent."""
    text = paragraph[0]
    return _WRAPPED_RANGE.sub(r"\1 ", text) if len(_BLOCK_MARKER.findall(text)) == 1 else text


def _pad_header(table: re.Match[str]) -> str:
    """GitHub's syntax drops the cells of a row that has more columns than the header."""
    header, delimiter, body = table.groups()
    delimiter = delimiter.rstrip("| ")
    column_count = max(row.rstrip("| ").count("|") for row in body.split("\n"))
    excess = column_count - delimiter.count("|")
    return f"{header}{' |' * excess}\n{delimiter}{'|-' * excess}|{body}"
