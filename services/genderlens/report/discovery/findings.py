"""What a discovery study found, in plain sentences."""

from collections.abc import Iterator
from statistics import mean
from typing import Any

import polars as pl
from markupsafe import Markup, escape

from genderlens.report.discovery.study import Study, word
from genderlens.report.wording import Finding, clip, count, listing
from genderlens.tables.discovery import UNKNOWN

STABLE = 0.6  # Hennig (2007) trusts no cluster whose mean Jaccard overlap is below about this
_EXAMPLES = 7


def findings(study: Study) -> list[Finding]:
    parts = (_terms, _themes, _placebo, _control, _slices, _coverage)
    return [finding for part in parts for finding in part(study)]


def _words(terms: pl.DataFrame, most: int = _EXAMPLES, *, more: bool = False) -> Markup:
    named = terms.unique("lemma", keep="first", maintain_order=True).head(most).to_dicts()
    rest = len(terms) - len(named)
    return listing([*map(word, named), *[f"{rest:,} more"] * (more and rest > 0)])


def _terms(study: Study) -> Iterator[Finding]:
    total, tested = study.association[study.verdict], study.association["tested"]
    if not total:
        body = escape(
            f"None of the {count(tested, 'term')} tested passes the correction for testing so "
            "many. That is a valid result, though no proof that the groups are described alike: "
            "small differences take more subjects to show."
        )
        if not study.paper and len(hints := study.terms.filter("associated")):
            more = Markup(" By the looser false discovery rate, {} would pass, led by {}.")
            body += more.format(count(len(hints), "term"), _words(hints))
        yield Finding("No term differs significantly between the groups.", body)
        return

    found = study.terms.filter("found")
    test = "the paper’s test" if study.paper else "a test that counts each subject once"
    body = escape(f"That is by {test}, corrected for the number of terms.")
    if len(defined := found.filter("definitional")):
        body += Markup(" {} of them {} gendered by definition, such as {}.").format(
            len(defined), "is" if len(defined) == 1 else "are", _words(defined, 2)
        )
    verb = "differs" if total == 1 else "differ"
    yield Finding(f"{total:,} of {count(tested, 'term')} {verb} between the groups.", body)
    for side, label in enumerate(study.labels):
        own = len(study.words.filter(study.verdict, gender=study.names[side]))
        telling = found.filter(side=side, definitional=False)
        if len(telling):
            body = Markup("Led by {}." if own > _EXAMPLES else "Namely {}.")
            body = body.format(_words(telling if own > _EXAMPLES else found.filter(side=side)))
        else:
            body = Markup("Only words gendered by definition." if own else "")
        verb = "is" if own == 1 else "are"
        yield Finding(f"{count(own, 'term')} {verb} used more about {label} subjects.", body)


def _themes(study: Study) -> Iterator[Finding]:
    if len(themes := study.themes()) < 2:
        return
    sentences = [
        Markup("Mostly {}: {}.").format(label, Markup("; ").join(links))
        for side, label in enumerate(study.labels)
        if (links := _leaning_themes(themes, side))
    ]
    stable = study.tables["clusters"]["stability"] >= STABLE
    sentences.append(escape(f"Stable across seeds: {stable.sum():,} of {len(stable):,}."))
    clustered = count(study.summary["clustering"]["words"], "word")
    yield Finding(
        f"The {clustered} that lean most clearly fall into {len(stable):,} themes.",
        Markup(" ").join(sentences),
    )


def _leaning_themes(themes: list[dict[str, Any]], side: int) -> list[Markup]:
    """Links to the group's two largest stable themes, by their words: a label is only a guess."""
    leaning = {}
    for theme in themes:
        own = [term for term in theme["terms"] if term["side"] == side]
        lemmas = [*dict.fromkeys(clip(term["lemma"]) for term in own if not term["definitional"])]
        if len(own) >= 0.75 * len(theme["terms"]) and lemmas[2:] and theme["stability"] >= STABLE:
            leaning[theme["cluster"]] = lemmas
    largest = sorted(leaning, key=lambda cluster: -len(leaning[cluster]))[:2]
    link = Markup('<a href="#theme-{}">{}</a>')
    return [link.format(cluster, ", ".join(leaning[cluster][:3])) for cluster in largest]


def _placebo(study: Study) -> Iterator[Finding]:
    placebo, real = study.association["placebo"], study.association[study.verdict]
    if not placebo["shuffles"]:
        return
    own = placebo["paper" if study.paper else "subject"]
    if not real:
        head = "Shuffled genders give the baseline."
    elif real <= max(own):
        head = "Shuffled genders can give as many terms."
    elif mean(own) >= 1:
        head = "Some of these terms are probably chance."
    else:
        head = "The result survives a placebo."
    body = (
        f"With genders shuffled among subjects {count(placebo['shuffles'], 'time')}, the "
        f"subject-level test finds {mean(placebo['subject']):.1f} terms on average, against "
        f"{study.association['significant']:,} with the real ones. The paper’s test finds "
        f"{mean(placebo['paper']):.1f}, against {study.association['significant_paper']:,}."
    )
    yield Finding(head, escape(body))


def _control(study: Study) -> Iterator[Finding]:
    if not (control := study.association["control"]):
        return
    changes = study.control_changes()
    before = len(changes["vanish"]) + len(changes["stay"])
    phrases = {"vanish": "Gone: {}.", "stay": "Still there: {}.", "appear": "New: {}."}
    body = Markup(" ").join(
        Markup(phrases[kind]).format(
            _words(terms.sort("definitional", maintain_order=True), 5, more=True)
        )
        for kind, terms in changes.items()
        if len(terms)
    )
    if study.paper:
        body += " This is the subject-level test; the paper’s cannot hold a column fixed."
    outcome = f"{len(changes['vanish']):,} of {count(before, 'significant term')} drop out"
    outcome = outcome if before else "there was no significant term to lose"
    yield Finding(f"With “{control['column']}” held fixed, {outcome}.", body)


def _slices(study: Study) -> Iterator[Finding]:
    if not (by := study.association["by"]):
        return
    where = f"between the {len(by['slices'])} slices of “{by['column']}”"
    differing = study.slices.filter("differs").sort("p_difference", maintain_order=True)
    total = study.tables["slices"].filter("differs").n_unique(["lemma", "pos"])
    if not total:
        body = Markup("A term may be significant in one slice and not in another by chance alone.")
        yield Finding(f"No term’s gender gap differs significantly {where}.", body)
        return
    cases = differing.unique("term", keep="first", maintain_order=True).head(4).to_dicts()
    named = (Markup("{} in {}").format(word(c), study.slice_names[c["slice"]]) for c in cases)
    body = Markup("Clearest: {}.").format(listing(named)) if cases else Markup()
    yield Finding(f"For {count(total, 'term')}, the gender gap differs {where}.", body)


def _coverage(study: Study) -> Iterator[Finding]:
    subjects = study.summary["subjects"]
    total = sum(sizes["subjects"] for sizes in subjects["genders"].values())
    left = total - sum(group["subjects"] for group in study.association["groups"])
    unknown = subjects["genders"].get(UNKNOWN, {}).get("subjects", 0)
    if left:
        head = f"{left:,} of {count(total, 'subject')} {'is' if left == 1 else 'are'} left out."
        if left == unknown:
            why = "Their gender is unknown, and it is never guessed from a name."
        else:
            why = f"In other groups: {left - unknown:,}. Of unknown gender: {unknown:,}."
        yield Finding(head, escape(why))
