"""The tables of a discovery study.

A study compares two groups, female and male unless it says otherwise. Here they are `first` and
`second`; the published files put the groups' names in place of those two words.
"""

import polars as pl

FEMALE, MALE, UNKNOWN = "female", "male", "unknown"
PARTS_OF_SPEECH = ("NOUN", "VERB", "ADJ")

SUBJECTS = pl.Schema(
    {
        "subject": pl.String,
        "gender": pl.String,  # FEMALE, MALE, UNKNOWN, or another value as recorded
        "source": pl.String,  # column, tags, pronouns, conflict or none
        "documents": pl.UInt32,
        "female_pronouns": pl.UInt32,
        "male_pronouns": pl.UInt32,
    }
)

# One row per document, in order: its subject's row in SUBJECTS.
ASSIGNMENTS = pl.Schema({"subject": pl.UInt32})

# Every tested term, the strongest evidence by the study's method first.
WORDS = pl.Schema(
    {
        "lemma": pl.String,
        "pos": pl.String,
        "gender": pl.String,  # the name of the group that the term leans toward
        "count_first": pl.Int64,
        "count_second": pl.Int64,
        "effect": pl.Float64,  # standardized difference; positive leans toward the first group
        "p": pl.Float64,  # p, q and significant: the subject-level test
        "q": pl.Float64,
        "significant": pl.Boolean,  # family-wise
        "p_paper": pl.Float64,
        "significant_paper": pl.Boolean,
        "gender_paper": pl.String,  # the lean in the paper's balanced corpus
        "associated": pl.Boolean,  # to be clustered: q <= alpha, or p_paper <= alpha for "paper"
        "definitional": pl.Boolean,  # gendered by definition: woman, guy, wife
        "subjects_first": pl.Int64,  # subjects whose documents use the term
        "subjects_second": pl.Int64,
        "rate_first": pl.Float64,  # per 10,000 words, with a 95% interval over subjects
        "rate_first_low": pl.Float64,
        "rate_first_high": pl.Float64,
        "rate_second": pl.Float64,
        "rate_second_low": pl.Float64,
        "rate_second_high": pl.Float64,
        "effect_uncontrolled": pl.Float64,  # these two are null in a study without a control
        "significant_uncontrolled": pl.Boolean,
    }
)

# One row per slice and term tested in it; empty in a study without `by`.
SLICES = pl.Schema(
    {
        "slice": pl.String,
        "lemma": pl.String,
        "pos": pl.String,
        "gender": pl.String,
        "count_first": pl.Int64,
        "count_second": pl.Int64,
        "effect": pl.Float64,
        "p": pl.Float64,
        "q": pl.Float64,
        "significant": pl.Boolean,  # family-wise within the slice
        "ratio": pl.Float64,  # the first group's rate over the second's, in this slice
        "ratio_elsewhere": pl.Float64,  # the same in the other slices
        "p_difference": pl.Float64,  # that the two ratios are equal; null where too rare to test
        "differs": pl.Boolean,  # corrected for all terms and slices
    }
)

# Best first. `cluster` and `rank` count from 1.
CLUSTERS = pl.Schema(
    {
        "cluster": pl.Int64(),
        "rank": pl.Int64(),
        "labels": pl.List(pl.String),  # best first; empty before labeling, or when withheld
        "centroid": pl.String(),
        "first": pl.Int64(),  # terms that lean toward each group
        "second": pl.Int64(),
        "words": pl.List(pl.String),  # distinct lemmas, nearest the centre first
        "error": pl.Float64(),  # squared error per word
        "stability": pl.Float64(),  # mean Jaccard overlap with the best match under other seeds
    }
)

MEMBERS = pl.Schema({"cluster": pl.Int64, "lemma": pl.String, "pos": pl.String})
