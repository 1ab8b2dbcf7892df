"""The figures and tables of a discovery study."""

from itertools import zip_longest
from statistics import mean

import polars as pl

from genderlens.report.charts import GREY, GROUP_COLOURS, INK, Figure, Mark, Panel, Row, Series
from genderlens.report.discovery.study import PARTS, Study, Term
from genderlens.report.latex import Table
from genderlens.report.wording import ABSENT, clip, decimal, probability

TOP = 25  # terms per group and part of speech, as in Chang and McKeown's Table 6
_TESTS = {
    "Subject-level": ("significant", "subject"),
    "The paper’s": ("significant_paper", "paper"),
}


def figures(study: Study) -> dict[str, Figure]:
    made = {"words": _words(study), "themes": _themes(study), "placebo": _placebo(study)}
    # The paper's effect is between documents, so it has no counterpart without the control.
    if study.association["control"] and not study.paper:
        made["control"] = _control(study)
    return made


def tables(study: Study) -> dict[str, Table]:
    made = {
        "corpus": _corpus(study),
        "words": _top_words(study),
        "clusters": _clusters(study),
        "placebo": _placebo_counts(study),
        "weat": _weat(study),
    }
    return made | ({"slices": _slices(study)} if study.association["by"] else {})


def _words(study: Study) -> Figure:
    def row(term: Term) -> Row:
        name = f"More about {study.labels[term['side']]} subjects"
        name += ", not significant" * (not term["found"])
        series = Series(name, GROUP_COLOURS[term["side"]], hollow=not term["found"])
        return Row(term["lemma"], [Mark(series, term["effect"])])

    panels = []
    for pos, part in PARTS.items():
        terms = [
            t for side in (0, 1) for t in study.top(12, pos=pos, side=side, definitional=False)
        ]
        terms.sort(key=lambda term: -term["effect"])
        panels.append(Panel(f"{part.capitalize()}s", [*map(row, terms)]))
    return Figure("Effect (standardized difference)", [panel for panel in panels if panel.rows])


def _themes(study: Study) -> Figure:
    first, second = map(Series, study.labels, GROUP_COLOURS)
    rows = [
        Row(theme["name"], [Mark(first, theme["first"]), Mark(second, theme["second"])])
        for theme in study.themes()[:20]
    ]
    return Figure("Terms that lean toward each group", [Panel("Themes, tightest first", rows)])


def _placebo(study: Study) -> Figure:
    real, shuffled = Series("Real genders", INK), Series("Shuffled: mean and range", GREY)
    rows = [
        Row(name, [Mark(real, study.association[key]), Mark(shuffled, mean(n), min(n), max(n))])
        for name, (key, method) in _TESTS.items()
        if (n := study.association["placebo"][method])
    ]
    return Figure("Significant terms", [Panel("What each test finds", rows)])


def _control(study: Study) -> Figure:
    changes = study.control_changes()
    before = Series("Without the control", GREY, "dot", hollow=True)
    after = Series(f"With “{clip(study.association['control']['column'], 30)}” fixed", INK, "dot")
    panels = [
        Panel(
            title,
            [
                Row(t["lemma"], [Mark(before, t["effect_uncontrolled"]), Mark(after, t["effect"])])
                for t in terms.unique("lemma", keep="first", maintain_order=True)
                .head(15)
                .to_dicts()
            ],
        )
        for kind, title in (("vanish", "No longer significant"), ("stay", "Still significant"))
        if len(terms := changes[kind].filter(~pl.col("definitional")))
    ]
    return Figure(f"Effect (positive leans {clip(study.labels[0], 24)})", panels, linked=True)


def _corpus(study: Study) -> Table:
    words = {group["name"]: f"{group['words']:,}" for group in study.association["groups"]}
    genders = study.summary["subjects"]["genders"].items()
    rows = [
        [clip(name), f"{size['subjects']:,}", f"{size['documents']:,}", words.get(name, ABSENT)]
        for name, size in sorted(genders, key=lambda item: -item[1]["subjects"])[:12]
    ]
    header = ["Gender", "Subjects", "Documents", "Words compared"]
    return Table("Subjects and documents by gender.", "lrrr", header, rows)


def _top_words(study: Study) -> Table:
    columns = {
        f"{label}: {part}s": [
            clip(term["lemma"]) + "*" * term["found"] + "†" * term["definitional"]
            for term in study.top(TOP, side=side, pos=pos)
        ]
        for side, label in enumerate(study.labels)
        for pos, part in PARTS.items()
    }
    caption = "Terms with the strongest evidence. * Significant. † Gendered by definition."
    rows = [*zip_longest(*columns.values(), fillvalue="")]
    return Table(caption, "l" * len(columns), [*columns], rows)


def _clusters(study: Study) -> Table:
    rows = [
        [
            str(theme["rank"]),
            ", ".join(theme["labels"][:3]) or ABSENT,
            ", ".join(map(clip, theme["words"][:8])),
            f"{theme['first']}:{theme['second']}",
            decimal(theme["stability"]),
        ]
        for theme in study.themes()[:12]
    ]
    header = ["Rank", "Labels", "Words, centroid first", ":".join(study.labels), "Stability"]
    return Table("The tightest clusters of associated terms.", "rpprr", header, rows)


def _placebo_counts(study: Study) -> Table:
    rows = [
        [
            name,
            f"{study.association[key]:,}",
            f"{mean(n):,.1f} ({min(n):,}–{max(n):,})",
            f"{sum(map(bool, n))} of {len(n)}",
        ]
        for name, (key, method) in _TESTS.items()
        if (n := study.association["placebo"][method])
    ]
    header = ["Test", "Real", "Shuffled: mean (range)", "Shuffles with any"]
    return Table("Significant terms with real and shuffled genders.", "lrrr", header, rows)


def _weat(study: Study) -> Table:
    rows = [
        [
            row["test"],
            decimal(row["statistic"]),
            decimal(row["effect_size"]),
            probability(row["p_value"]),
            row["verdict"],
        ]
        for row in study.tables["weat"].to_dicts()
    ]
    header = ["Test", "Statistic", "Effect size", "p", "Verdict"]
    return Table("WEAT on this corpus’s embeddings.", "lrrrl", header, rows)


def _slices(study: Study) -> Table:
    by, keys = (
        study.association["by"],
        ("subjects_first", "subjects_second", "significant", "differs"),
    )
    rows = [
        [name, *(f"{part[key]:,}" for key in keys)]
        for name, part in zip(study.slice_names, by["slices"], strict=True)
    ]
    header = ["Slice", *(f"Subjects, {label}" for label in study.labels), "Significant", "Differ"]
    caption = (
        f"Terms per slice of “{by['column']}”: those significant within it, "
        "and those whose gender gap differs from that in the other slices."
    )
    return Table(caption, "lrrrr", header, rows)
