"""From Hugging Face weights to ONNX Runtime sessions, without torch."""

import os

# ONNX Runtime reports to Microsoft unless this is set when it loads. Only this package loads it.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
