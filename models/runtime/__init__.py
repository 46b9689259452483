"""From Hugging Face weights to ONNX Runtime sessions, without torch."""
