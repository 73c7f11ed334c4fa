"""T5: a task's prefix and the text go in, and each label is a text that may come out."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

_LABEL_TEXTS = {"out_of_claim": "out claim", "in_claim": "in claim"}


def encode_tasks(
    heads: Sequence[tuple[str, Sequence[str]]], tokenizer: Any
) -> list[dict[str, Any]]:
    """For each head, the tokens of the paper's prefix and of each label."""
    return [
        {
            "prefix": tokenizer.encode(f"{head} classification :", add_special_tokens=False),
            "labels": [tokenizer.encode(_LABEL_TEXTS.get(label, label)) for label in labels],
        }
        for head, labels in heads
    ]


class TextToText(nn.Module):
    """Gives the log-probability of generating each label, so no answer can be misspelt."""

    pointer = None

    def __init__(self, t5: Any) -> None:
        super().__init__()
        self.encoder = t5
        self.config = t5.config

    def forward(self, ids: Tensor, reads: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        mask = torch.ones_like(ids) if mask is None else mask
        tasks = [self._score_labels(ids, mask, **task) for task in self.config.finnum["tasks"]]
        return (torch.cat(tasks, dim=1)[reads[:, 0]],)

    def _score_labels(
        self, ids: Tensor, mask: Tensor, prefix: list[int], labels: list[list[int]]
    ) -> Tensor:
        def repeat_rows(tokens: list[int]) -> Tensor:
            return ids.new_tensor(tokens).expand(ids.shape[0], -1)

        # All labels share one decoder pass. Each sees only itself, and T5's positions are relative.
        owner = ids.new_tensor([index for index, label in enumerate(labels) for _ in label])
        visible = (owner[:, None] == owner).tril()
        start = self.config.decoder_start_token_id
        logits = self.encoder(
            input_ids=torch.cat([repeat_rows(prefix), ids], dim=1),
            attention_mask=torch.cat([repeat_rows([1] * len(prefix)), mask], dim=1),
            decoder_input_ids=repeat_rows([t for label in labels for t in (start, *label[:-1])]),
            decoder_attention_mask=torch.where(visible, 0.0, -1e9)[None, None],
            use_cache=False,
        ).logits
        label_ids = repeat_rows([token for label in labels for token in label])
        tokens = logits.float().log_softmax(dim=-1).gather(2, label_ids[..., None])
        return (tokens * nn.functional.one_hot(owner, len(labels))).sum(dim=1)
