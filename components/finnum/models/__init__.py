"""The network in torch, its ONNX form, and the token windows that both read."""
