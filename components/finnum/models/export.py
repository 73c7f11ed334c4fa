"""From the torch network to an int8 ONNX graph."""

import tempfile
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from .network import Network
from .text_to_text import TextToText


def export_graph(network: Network | TextToText, quantize: bool = True) -> bytes:
    """A graph for one unpadded window: `ids` and `reads` in, `logits` and perhaps `pointer` out."""
    ids = torch.full((1, 9), 5)
    reads = torch.tensor([[0, 1, 1], [0, 2, 3], [0, 4, 4]])
    program = torch.onnx.export(
        network.eval(),
        (ids, reads),
        input_names=["ids", "reads"],
        output_names=["logits", "pointer"] if network.pointer else ["logits"],
        dynamic_shapes=({1: "tokens"}, {0: "queries"}),
        verbose=False,
    )
    assert program is not None
    graph = program.model_proto
    _strip_metadata(graph)
    return _quantize(graph) if quantize else graph.SerializeToString()


def _strip_metadata(model: onnx.ModelProto) -> None:
    """The exporter records stack traces, which hold the paths of the machine that ran it."""
    graph = model.graph
    for item in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        item.ClearField("metadata_props")
    graph.ClearField("value_info")


def _quantize(model: onnx.ModelProto) -> bytes:
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "int8.onnx")
        # 7-bit weights: with 8, sums saturate on x86 CPUs that lack VNNI.
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul", "Gather"],
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
        )
        return path.read_bytes()
