import io
import json
import re
import string
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

from finnum.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def nlp():
    return spacy.load("en_finnum_claim")


@pytest.fixture(scope="session")
def call(root):
    return (root / "examples/call.txt").read_text("utf-8")


@pytest.fixture(scope="session")
def tiny_encoder(root, tmp_path_factory):
    """A random two-layer BERT with a short window, so that no test downloads anything."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    directory = tmp_path_factory.mktemp("encoder")
    records = json.loads((root / "corpus/finnum3/starter_train.json").read_bytes())
    words = {word for r in records for word in re.findall("[a-z]+", r["paragraph"].lower())}
    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokens += sorted({*words, *letters, *string.punctuation, *(f"##{c}" for c in letters)})
    BertTokenizer(vocab={token: i for i, token in enumerate(tokens)}).save_pretrained(directory)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=66,
    )
    BertModel(config).save_pretrained(directory)
    return str(directory)


@pytest.fixture(scope="session")
def tiny_model(tiny_encoder):
    return {
        "@architectures": "finnum.Transformer.v1",
        "name": tiny_encoder,
        "mixed_precision": False,
    }


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    import torch
    from transformers import T5Config, T5ForConditionalGeneration, T5Tokenizer

    directory = tmp_path_factory.mktemp("t5")
    words = "in out claim category classification money date we expect".split()
    pieces = [
        "<pad>",
        "</s>",
        "<unk>",
        "▁",
        *(f"▁{word}" for word in words),
        *string.printable[:94],
    ]
    tokenizer = T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=1)
    tokenizer.save_pretrained(directory)
    torch.manual_seed(0)
    config = T5Config(
        vocab_size=len(tokenizer),
        d_model=32,
        d_kv=16,
        d_ff=64,
        num_layers=1,
        num_heads=2,
        dropout_rate=0.0,
        decoder_start_token_id=0,
    )
    T5ForConditionalGeneration(config).save_pretrained(directory)
    return str(directory)


@pytest.fixture
def finnum(monkeypatch, capsys):
    """Run the CLI in this process, and return its exit status, stdout and stderr."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["finnum", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        code = stop.value.code
        return (1, out, err + code) if isinstance(code, str) else (code, out, err)

    return run
