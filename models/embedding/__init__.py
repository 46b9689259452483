"""Sentence vectors from BERT on ONNX Runtime."""
