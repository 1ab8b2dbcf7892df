import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.errors import InputError
from genderlens.gender.pronouns import count_in_texts
from genderlens.gender.recorded import normalize
from genderlens.gender.subjects import label_subjects
from genderlens.tables.discovery import ASSIGNMENTS, SUBJECTS


def label(*rows):
    documents = pl.DataFrame(rows, ["subject", "gender", "text"], orient="row")
    return label_subjects(documents, count_in_texts(documents["text"]))


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("She’s sure SHE'LL do hers herself; shes like her", [6, 0]),
        ("He's sure he\\'d do his himself; hes like him.", [0, 6]),
        ("he/she, his/her, s/he, (S)he", [2, 2]),
        ("The shell, the hero, this history, hell, shed, Hess, Hermès", [0, 0]),
    ],
)
def test_pronouns_on_surface_forms(text, counts):
    assert count_in_texts(pl.Series([text])).tolist() == [counts]


def test_spellings():
    spellings = {
        "female": ["F", "f.", " Female ", "WOMAN", "Ｆ", "w", "she/her", "Ms."],
        "male": ["M", "male", "Man", "he / him"],
        None: [None, "", "?", "Unknown", "N/A", "#N/A", "n.a.", "-", "Prefer not to say"],
        "Non-binary": ["non-binary", "Non-binary", "Non-binary", "NONBINARY"],
        "X": ["X"],
    }
    values = pl.Series([value for typed in spellings.values() for value in typed])
    assert normalize(values).to_list() == [g for g, typed in spellings.items() for _ in typed]


@pytest.mark.parametrize("values", [["0", "1"], ["1.0", "2.0"], ["F", "M", "-1"], ["H", "M"]])
def test_ambiguous_codes_are_refused(values):
    with pytest.raises(InputError, match="Write female and male"):
        normalize(pl.Series(values))


def test_precedence_and_evidence():
    labelled = label(
        ("recorded", "F", "he he"),
        ("pooled", None, "she"),
        ("recorded", "n/a", "he"),
        ("pooled", "?", "he him his"),
        ("pooled", None, "her"),
        ("tie", None, "he she"),
        ("conflict", "F", "she"),
        ("conflict", "male", "she"),
        ("other", "Agender", "she"),
    )
    assert labelled.subjects.rows() == [
        ("recorded", "female", "column", 2, 0, 3),
        ("pooled", "male", "pronouns", 3, 2, 3),
        ("tie", "unknown", "none", 1, 1, 1),
        ("conflict", "unknown", "conflict", 2, 2, 0),
        ("other", "Agender", "column", 1, 1, 0),
    ]
    summary = labelled.summary()
    assert summary["genders"]["unknown"] == {"subjects": 2, "documents": 3}
    assert (summary["conflicts"], summary["unit"]) == (1, "subject")
    assert summary["notes"][0].startswith("1 subject has conflicting")


def test_without_subjects_each_document_is_one():
    labelled = label((None, None, "she"), (None, "m", "she"))
    assert labelled.subjects.select("subject", "gender").rows() == [
        ("document 1", "female"),
        ("document 2", "male"),
    ]
    assert "each document is its own subject" in labelled.summary()["notes"][0]


@given(
    st.lists(
        st.tuples(
            st.sampled_from("abcd"),
            st.sampled_from([None, None, None, "female", "male"]),
            st.sampled_from(["", "she", "he", "he he"]),
        ),
        min_size=1,
    )
)
def test_against_a_plain_loop(rows):
    labelled = label(*rows)
    assert (labelled.subjects.schema, labelled.assignments.schema) == (SUBJECTS, ASSIGNMENTS)
    for (name, _, _), index in zip(rows, labelled.assignments["subject"], strict=True):
        own = [row for row in rows if row[0] == name]
        words = " ".join(row[2] for row in own).split()
        expected = ["unknown", "female", "male"][np.sign(words.count("she") - words.count("he"))]
        if recorded := {row[1] for row in own} - {None}:
            expected = recorded.pop() if len(recorded) == 1 else "unknown"
        assert labelled.subjects.row(index)[:2] == (name, expected)
