"""From views to the token windows that the network reads. No torch is needed."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from tokenizers import Regex, Tokenizer, normalizers

from ..numerals.formats import EXP, MASK, NUM, View
from .types import Window

# FinNum-3 has no commas, line breaks or curly quotes, so the model never sees them in use either.
_NORMALIZATIONS = [
    (r"(?i)(?:https?://|www\.)\S+", "http"),
    (r"&(?:amp;)*(?:#39|apos);|[’‘]", "'"),
    (r"&(?:amp;)*quot;|[“”]", '"'),
    (r"&(?:amp;)*gt;", ">"),
    (r"&(?:amp;)*lt;", "<"),
    (r"&(?:amp;)+", "&"),
    (r",", ""),
    (r"\s{2,}|[^\S ]", " "),
]


@dataclass
class ViewTokenizer:
    tokenizer: Tokenizer
    mask_token: str
    max_length: int

    @classmethod
    def from_pretrained(cls, pretrained: Tokenizer, mask_token: str, max_length: int) -> Self:
        tokenizer = Tokenizer.from_str(pretrained.to_str())
        tokenizer.no_padding()
        tokenizer.no_truncation()
        steps = [normalizers.Replace(Regex(pattern), text) for pattern, text in _NORMALIZATIONS]
        pretrained_steps = [tokenizer.normalizer] if tokenizer.normalizer else []
        tokenizer.normalizer = normalizers.Sequence(
            [*steps, normalizers.Strip(), *pretrained_steps]
        )
        return cls(tokenizer, mask_token, max_length)

    def __post_init__(self) -> None:
        # "[NUM]" or "<s>" in a user's text is text: real special tokens are inserted by id.
        self.tokenizer.encode_special_tokens = True
        names = {NUM: NUM, EXP: EXP, MASK: self.mask_token}
        self._special: dict[str, Any] = {
            mark: self.tokenizer.token_to_id(name) for mark, name in names.items()
        }
        *self._opening, self._closing = self.tokenizer.encode("").ids  # T5 opens with nothing.

    def __reduce__(self) -> tuple[type, tuple[Tokenizer, str, int]]:
        # A pickled Tokenizer forgets `encode_special_tokens`.
        return type(self), (self.tokenizer, self.mask_token, self.max_length)

    def build_windows(self, view: View, queries: Sequence[tuple[int, int]]) -> Iterator[Window]:
        ids, offsets, ends = self._encode(view)
        tokens = [(bisect_right(ends, a), bisect_right(ends, b)) for a, b in queries]
        size, shift = self.max_length - 2, len(self._opening)
        index = 0
        while index < len(tokens):
            start = max(0, min(tokens[index][0] - size // 2, len(ids) - size))
            end = start + size
            covered = end if end >= len(ids) else end - size // 4
            query_indices = []
            positions: list[tuple[int, int]] = []
            while index < len(tokens) and (not positions or tokens[index][0] < covered):
                numeral, partner = tokens[index]
                query_indices.append(index)
                positions.append(
                    (
                        0 if view.scope == "numeral" else numeral - start + shift,
                        partner - start + shift if start <= partner < min(end, len(ids)) else 0,
                    )
                )
                index += 1
            window_ids = [*self._opening, *ids[start:end], self._closing]
            window_offsets = [*[(0, 0)] * shift, *offsets[start:end], (0, 0)]
            yield Window(window_ids, window_offsets, query_indices, positions)

    def _encode(self, view: View) -> tuple[list[int], list[tuple[int, int]], list[int]]:
        pieces, position = [], 0
        for start, mark in view.marks:
            pieces += [view.text[position:start], " " * len(mark)]
            position = start + len(mark)
        encoding = self.tokenizer.encode(
            "".join(pieces) + view.text[position:], add_special_tokens=False
        )
        ids, offsets = encoding.ids, encoding.offsets
        ends = [end for _, end in offsets]
        for start, mark in view.marks:
            index = bisect_right(ends, start)
            ids.insert(index, self._special[mark])
            offsets.insert(index, (0, 0))
            ends.insert(index, start + len(mark))
        return ids, offsets, ends
