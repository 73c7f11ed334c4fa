"""The network: a pretrained encoder and the heads that read it. ONNX is exported from this."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForSeq2SeqLM

from .text_to_text import TextToText

_MAX_DISTANCE = 48  # Tokens farther apart than this share one distance embedding.
_POINTER_WIDTH = 64
_PAIR_WIDTH = 256
_GLOBAL_ATTENTION = ("bert", "roberta")  # Their masks hide padding and nothing else.
# On a CPU in bf16, fused attention's backward pass is much slower than plain products.
_LOAD_OPTIONS: dict[str, Any] = {"dtype": torch.float32, "attn_implementation": "eager"}


def _build_distance_embedding(width: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.zeros(2 * _MAX_DISTANCE + 1, width), freeze=False)


def _bucket_distance(distance: Tensor) -> Tensor:
    return distance.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE


class Pointer(nn.Module):
    """Scores each token as the start and as the end of the words that a numeral is about."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, 2 * _POINTER_WIDTH)
        self.key = nn.Linear(width, 2 * _POINTER_WIDTH)
        self.distance = _build_distance_embedding(2 * _POINTER_WIDTH)

    def forward(self, hidden: Tensor, rows: Tensor, numerals: Tensor) -> Tensor:
        distances = torch.arange(hidden.shape[1], device=hidden.device) - numerals[:, None]
        keys = self.key(hidden)[rows] + self.distance(_bucket_distance(distances))
        products = keys * self.query(hidden[rows, numerals])[:, None]
        scores = products.unflatten(-1, (2, _POINTER_WIDTH)).sum(-1)
        return scores.transpose(1, 2) / _POINTER_WIDTH**0.5


class PairFeatures(nn.Module):
    """Joins a numeral and a cashtag, so that one pass serves every pair."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.numeral = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.cashtag = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.distance = _build_distance_embedding(_PAIR_WIDTH)

    def forward(self, numeral: Tensor, cashtag: Tensor, distance: Tensor) -> Tensor:
        # Projected before they are multiplied: RoBERTa has a few huge features, and training
        # collapses on their squares.
        (a, b), (c, d) = self.numeral(numeral).chunk(2, -1), self.cashtag(cashtag).chunk(2, -1)
        mixed = a + c + b * d
        return nn.functional.gelu(mixed + self.distance(_bucket_distance(distance)))


class BiLstm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)

    def forward(self, hidden: Tensor, mask: Tensor | None) -> Tensor:
        if mask is None:
            return self.lstm(hidden)[0]
        packed = nn.utils.rnn.pack_padded_sequence(hidden, mask.sum(dim=1).cpu(), True, False)
        with torch.autocast(hidden.device.type, enabled=False):
            states = self.lstm(packed.float())[0]
        return nn.utils.rnn.pad_packed_sequence(states, True, total_length=hidden.shape[1])[0]


class Cnn(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(width, width, kernel_size=5, padding="same")

    def forward(self, hidden: Tensor, mask: Tensor | None) -> Tensor:
        hidden = hidden if mask is None else hidden * mask[..., None]
        return self.convolution(hidden.transpose(1, 2)).transpose(1, 2).relu()


_CONTEXT_LAYERS = {"bilstm": BiLstm, "cnn": Cnn}


class Network(nn.Module):
    """`config.finnum` describes the heads, so it is saved with the encoder's own config."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder
        self.config = encoder.config
        heads, width = self.config.finnum, self.config.hidden_size
        self.dropout = nn.Dropout()
        self.pair = PairFeatures(width) if heads["pairs"] else None
        label_count = sum(len(labels) for _, labels in heads["labels"])
        self.classifier = nn.Linear(_PAIR_WIDTH if heads["pairs"] else width, label_count)
        self.pointer = Pointer(width) if heads["pointer"] else None
        self.context = None if heads["head"] == "linear" else _CONTEXT_LAYERS[heads["head"]](width)

    def forward(self, ids: Tensor, reads: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        """Each row of `reads` holds a window's index, the token to read, and its partner."""
        hidden = self.encoder(
            input_ids=ids, attention_mask=self._build_attention_bias(mask)
        ).last_hidden_state
        if self.context is not None:
            hidden = self.context(hidden, mask)
        rows, read, partner = reads[:, 0], reads[:, 1], reads[:, 2]
        features = self.dropout(hidden[rows, read])
        if self.pair is not None:
            features = self.pair(features, self.dropout(hidden[rows, partner]), partner - read)
        logits = self.classifier(features).float()
        if self.pointer is None:
            return (logits,)
        return logits, self.pointer(hidden, rows, partner).float()

    def _build_attention_bias(self, mask: Tensor | None) -> Tensor | None:
        """The encoder's own mask is fp32, and would lift all attention weights out of bf16."""
        if mask is None or self.config.model_type not in _GLOBAL_ATTENTION:
            return mask
        if not (mask.is_cpu and torch.is_autocast_enabled("cpu")):
            return mask
        return torch.where(mask[:, None, None] > 0, 0.0, -1e9).to(torch.get_autocast_dtype("cpu"))


class AutoNetwork:
    """Lets spacy-transformers load either kind of network like any model."""

    @staticmethod
    def from_config(config: Any) -> Network | TextToText:
        if config.is_encoder_decoder:
            return TextToText(AutoModelForSeq2SeqLM.from_config(config, **_LOAD_OPTIONS))
        return Network(AutoModel.from_config(config, **_LOAD_OPTIONS))

    @staticmethod
    def from_pretrained(name: str, config: Any) -> Network | TextToText:
        if config.is_encoder_decoder:
            return TextToText(
                AutoModelForSeq2SeqLM.from_pretrained(name, config=config, **_LOAD_OPTIONS)
            )
        return Network(AutoModel.from_pretrained(name, config=config, **_LOAD_OPTIONS))
