"""Abstracts by T5 on ONNX Runtime."""
