"""Clusters BERT's sentence vectors, and takes the sentence nearest each centre (Miller, 2019)."""

import warnings
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..runtime.pretrained import Pretrained
from ..text.document import Document
from ..text.terms import Floats
from .graph import candidates
from .method import Method

if TYPE_CHECKING:
    from ..embedding.embedder import Embedder

_LAST_LAYERS = {"last": 1, "last4": 4, "all": 1000}


@dataclass(frozen=True)
class Clusters(Method):
    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    layers: Literal["last", "last4", "all"] = "last"
    pooling: Literal["mean", "max", "cls"] = "mean"
    algorithm: Literal["kmeans", "mixture"] = "kmeans"

    def score(self, document: Document, wanted: int) -> Floats:
        rows = candidates(document.terms)
        sentences = [document.sentences[row].clean for row in rows]
        vectors = _embedder(self.model, _LAST_LAYERS[self.layers]).embed(sentences, self.pooling)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        centres = self._centres(vectors, min(wanted, len(rows)))
        distances = np.linalg.norm(vectors[:, None] - centres, axis=2).round(
            9
        )  # (sentences, centres)

        nearness = 1 / (2 + distances.min(axis=1))
        shares = np.bincount(distances.argmin(axis=1), minlength=len(centres)) / len(rows)
        nearness[distances.argmin(axis=0)] = 1 + shares  # the larger cluster's sentence first
        scores = np.zeros(len(document))
        scores[rows] = nearness
        return scores

    def fingerprint(self) -> str:
        return f"{self} {Pretrained.find(self.model).revision}"

    def _centres(self, vectors: Floats, count: int) -> Floats:
        # Imported on use, since they take longer to load than `extract` takes to run.
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        if count == len(vectors):
            return vectors
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            if self.algorithm == "kmeans":
                return KMeans(count, random_state=0).fit(vectors).cluster_centers_
            return np.asarray(
                GaussianMixture(count, covariance_type="spherical", random_state=0)
                .fit(vectors)
                .means_
            )


@cache
def _embedder(model: str, last_layers: int) -> "Embedder":
    from ..embedding.embedder import Embedder

    return Embedder(model, last_layers)
