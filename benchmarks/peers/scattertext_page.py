"""Gendered words and their page with Scattertext, on its fastest tokenizer: no tags, no lemmas.

Usage: python scattertext_page.py CORPUS.csv TEXT SUBJECT OUT
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import scattertext as st

corpus, text, subject, out = sys.argv[1:]
documents = pd.read_csv(corpus).dropna(subset=text).drop_duplicates([subject, text])
lower = documents[text].str.lower()
lean = lower.str.count(r"\b(?:she|hers?|herself)\b") - lower.str.count(r"\b(?:he|hi[ms]|himself)\b")
lean = np.sign(lean.groupby(documents[subject]).transform("sum"))
documents = documents.assign(gender=lean.map({1: "female", -1: "male"})).dropna(subset="gender")
documents["parsed"] = documents[text].map(st.whitespace_nlp_with_sentences)
terms = st.CorpusFromParsedDocuments(
    documents,
    category_col="gender",
    parsed_col="parsed",
    feats_from_spacy_doc=st.UnigramsFromSpacyDoc(),
).build()
page = st.produce_scattertext_explorer(terms, category="female", minimum_term_frequency=5)
Path(out).mkdir(parents=True, exist_ok=True)
Path(out, "report.html").write_text(page, encoding="utf-8")
