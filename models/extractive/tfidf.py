"""Sentences closest to the whole article, by the cosine of TF-IDF vectors."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from ..text.document import Document
from ..text.terms import Floats
from .method import Method


@dataclass(frozen=True)
class TfIdf(Method):
    """Each sentence counts as one document for the inverse frequency."""

    def score(self, document: Document, wanted: int) -> Floats:
        # Imported on use, since they take longer to load than `extract` takes to run.
        from scipy.sparse import csr_array
        from sklearn import config_context
        from sklearn.feature_extraction.text import TfidfTransformer

        terms = document.terms
        if not terms.vocabulary:
            return np.zeros(len(document))
        shape = (terms.height, len(terms.vocabulary))
        counts = csr_array((terms.counts.astype(float), (terms.rows, terms.columns)), shape)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            weighting = TfidfTransformer().fit(counts)
            sentences = cast(csr_array, weighting.transform(counts, copy=False))
        article = terms.per_term(terms.counts) * weighting.idf_
        return sentences @ (article / np.linalg.norm(article))
