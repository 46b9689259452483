"""T5 on ONNX Runtime: its weights, graphs, engine and decode loop."""
