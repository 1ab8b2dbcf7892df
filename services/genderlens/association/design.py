"""Which subjects are comparable: those in one stratum with about as much text."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from genderlens.association.counts import Floats, Indices

BAND_SUBJECTS = 40  # fewest subjects in a band of size
BANDS = 12  # most bands in a stratum
COVARIATE_STRATA = 60


@dataclass(frozen=True)
class Design:
    cells: Indices  # per subject; genders are only ever shuffled within a cell
    covariates: Floats  # (subjects, k): orthonormal, and centred in every cell


def design(sizes: Floats, strata: sparse.csr_array | None = None) -> Design:
    """`strata` is (subjects, strata): each subject's words in each value of the control."""
    stratum = np.zeros(len(sizes), int) if strata is None else strata.argmax(axis=1)
    band = (pl.col("size").rank("min") - 1) * (pl.len() // BAND_SUBJECTS).clip(1, BANDS) // pl.len()
    subjects = pl.DataFrame({"stratum": stratum, "size": sizes})
    bands = subjects.select(band.over("stratum")).to_series().to_numpy()
    cells = np.unique(stratum * BANDS + bands, return_inverse=True)[1]

    columns = [np.sqrt(sizes), sizes]
    if strata is not None and strata.nnz > len(sizes):
        # A subject in several strata sits in its main one; its shares of the others are fitted.
        largest = np.argsort(-strata.sum(axis=0), kind="stable")[:COVARIATE_STRATA]
        columns += list(strata[:, largest].toarray().T / np.sqrt(sizes))
    members = np.bincount(cells)
    centred = [(c - (np.bincount(cells, c) / members)[cells]) / np.linalg.norm(c) for c in columns]
    basis, weights, _ = np.linalg.svd(np.column_stack(centred), full_matrices=False)
    return Design(cells, basis[:, weights > 1e-9])
