"""What spaCy's training loop and the components add to the cost of training."""

import io
import tempfile
from pathlib import Path

import torch
from common import main, measure_seconds
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config
from transformers import AutoModel

from finnum.models.encoder import cpu_autocast
from finnum.models.types import get_backend
from finnum.pipeline.classifier import get_classifier

CONFIG = Path(__file__).parents[1] / "configs/claims.cfg"


def epoch(data: Path) -> None:
    """An epoch of `spacy train`, with scoring and saving, beside a bare loop on its batches."""
    config = load_config(CONFIG, {"paths.corpus": str(data / "finnum3"), "vars.epochs": 1})
    nlp = init_nlp(config)
    backend = get_backend(get_classifier(nlp).model)
    steps: list[list[tuple[torch.Tensor, ...]]] = [[]]

    def record(network: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        if torch.is_grad_enabled():
            steps[-1].append(inputs)

    backend.network.register_forward_pre_hook(record)
    backend._adamw.register_step_post_hook(lambda *unused: steps.append([]))
    with tempfile.TemporaryDirectory() as temporary_directory:
        ours = measure_seconds(lambda: train(nlp, Path(temporary_directory), stdout=io.StringIO()))

    encoder = AutoModel.from_pretrained(
        config["vars"]["encoder"], attn_implementation="eager", attention_probs_dropout_prob=0.0
    ).train()
    encoder.resize_token_embeddings(backend.network.config.vocab_size, mean_resizing=False)
    head = torch.nn.Linear(encoder.config.hidden_size, 13)
    optimizer = torch.optim.AdamW([*encoder.parameters(), *head.parameters()], 1e-4, fused=True)

    def bare_loop() -> None:
        for runs in filter(None, steps):
            for ids, reads, mask in runs:
                with cpu_autocast():
                    hidden = encoder(input_ids=ids, attention_mask=mask).last_hidden_state
                    logits = head(hidden[reads[:, 0], reads[:, 1]])
                torch.nn.functional.cross_entropy(logits.float(), reads[:, 1] % 13).backward()
            optimizer.step()
            optimizer.zero_grad()

    bare = measure_seconds(bare_loop)
    print(f"spacy train {ours:.1f} s, a bare loop {bare:.1f} s: {ours / bare:.2f} times as long")


if __name__ == "__main__":
    main(epoch)
