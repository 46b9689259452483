"""Fits the models. Only this package may import torch and transformers."""
