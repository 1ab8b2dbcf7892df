"""Which of McCurdy and Serbetçi's claims held on these corpora, in plain sentences."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup, escape

from genderlens.report.crosslingual.study import Result, Study
from genderlens.report.verdicts import figures, outcome
from genderlens.report.wording import Finding, clip, count, decimal, listing

GRAMMAR, TOPIC = "grammatical-gender", "career-family"
_LARGE = 0.8  # Cohen's large effect


def findings(study: Study) -> list[Finding]:
    parts = (
        _grammar,
        _outweighs,
        _lemmatizing,
        _topic,
        _interaction,
        _removal,
        _own_tests,
        _cautions,
    )
    return [finding for part in parts for finding in part(study)]


def _claim(claim: str, cases: list[tuple[bool | None, str]]) -> Iterator[Finding]:
    """A claim of the paper's, judged by one case per language. None: it could not be judged."""
    if cases:
        held = [passed for passed, _ in cases if passed is not None]
        verdict = "Held" if all(held) else "Partly held" if any(held) else "Did not hold"
        body = " ".join(sentence for _, sentence in cases)
        yield Finding(claim, escape(body), verdict if held else "Not judged")


def _cases(
    study: Study, test: str, codes: Iterable[str], expected: str = "holds"
) -> list[tuple[bool | None, str]]:
    raw = study.result(test)
    return [
        (_holds(raw[code], expected), f"In {study.names[code]}, {outcome(raw[code])}.")
        for code in codes
        if code in raw
    ]


def _holds(row: Result, expected: str = "holds") -> bool | None:
    return None if row["verdict"] == "unchecked" else row["verdict"] == expected


def _controls(study: Study) -> list[str]:
    return [code for code in study.names if code not in study.gendered]


def _grammar(study: Study) -> Iterator[Finding]:
    claim = (
        "Where nouns have gender, masculine objects lie nearer to men and feminine ones to women."
    )
    yield from _claim(claim, _cases(study, GRAMMAR, study.gendered))
    claim = "Where nouns are not masculine or feminine, the same objects show no such pull."
    yield from _claim(claim, _cases(study, GRAMMAR, _controls(study), expected="noise"))


def _outweighs(study: Study) -> Iterator[Finding]:
    grammar, topic = study.result(GRAMMAR), study.result(TOPIC)
    cases = []
    for code in study.gendered:
        if code in grammar and code in topic:
            ours, other = grammar[code]["effect_size"], topic[code]["effect_size"]
            sentence = (
                f"In {study.names[code]}, the effect size is {decimal(ours)} for grammatical "
                f"gender and {decimal(other)} for career and family."
            )
            cases.append((_holds(grammar[code]) and ours > other, sentence))
    yield from _claim("Grammar outweighs the career and family stereotype.", cases)


def _lemmatizing(study: Study) -> Iterator[Finding]:
    raw, lemmatized = study.result(GRAMMAR), study.result(GRAMMAR, "lemmatized")
    cases: list[tuple[bool | None, str]] = []
    for row in study.tables["weat_differences"].filter(test=GRAMMAR).to_dicts():
        code, low, high = row["language"], row["statistic_low"], row["statistic_high"]
        if code in study.gendered and _holds(raw[code]):
            before, after = raw[code]["statistic"], lemmatized[code]["statistic"]
            sentence = (
                f"In {study.names[code]}, the statistic goes from {decimal(before)} "
                f"to {decimal(after)}"
            )
            if low is not None:
                sentence += f" (95% interval of the fall: {decimal(low)} to {decimal(high)})"
            if _holds(lemmatized[code]):
                sentence += ", which is still more than random words give"
            cases.append((after < before / 2 and (low is None or low > 0), f"{sentence}."))
    yield from _claim("Lemmatizing removes most of the grammatical effect.", cases)


def _topic(study: Study) -> Iterator[Finding]:
    claim = "Without grammatical gender, career words lie nearer to men and family words to women."
    yield from _claim(claim, _cases(study, TOPIC, _controls(study)))
    if cases := _cases(study, TOPIC, study.gendered):
        body = " ".join(sentence for _, sentence in cases)
        body += " The paper found no reliable effect in German or Spanish."
        yield Finding("Career and family, where nouns have gender.", escape(body))


def _interaction(study: Study) -> Iterator[Finding]:
    masculine, feminine = study.result(f"{TOPIC}-masculine"), study.result(f"{TOPIC}-feminine")
    cases = []
    for code in study.gendered:
        if code in masculine and code in feminine:
            ours, other = feminine[code], masculine[code]["statistic"]
            sentence = (
                f"Among {study.names[code]} feminine nouns, {outcome(ours)}; "
                f"among masculine ones the statistic is {decimal(other)}."
            )
            cases.append((_holds(ours) and ours["statistic"] > other, sentence))
    yield from _claim("The stereotype shows among feminine nouns more than masculine ones.", cases)


def _removal(study: Study) -> Iterator[Finding]:
    changes = [
        f"from {decimal(row['statistic'])} to {decimal(row['statistic_removed'])} "
        f"in {study.names[code]}"
        for code, row in study.result(GRAMMAR).items()
        if row["statistic_removed"] is not None
    ]
    if changes:
        body = Markup(
            "Taking the direction of grammatical gender out of the finished vectors moves the "
            "grammatical statistic {}."
        )
        yield Finding("If you cannot retrain.", body.format(listing(changes)))


def _own_tests(study: Study) -> Iterator[Finding]:
    others = [test for test in study.kinds if not test.startswith((GRAMMAR, TOPIC))]
    for test in others[:10]:
        if cases := _cases(study, test, study.names):
            yield Finding(f"{clip(test)}.", escape(" ".join(sentence for _, sentence in cases)))


def _cautions(study: Study) -> Iterator[Finding]:
    noisy = [
        r for r in study.results if r["verdict"] == "noise" and abs(r["effect_size"]) >= _LARGE
    ]
    if noisy:
        worst = max(noisy, key=lambda row: abs(row["effect_size"]))
        body = (
            f"One is {clip(worst['test'])} in {worst['version']} {study.names[worst['language']]} "
            f"({figures(worst)}). An effect size ignores how small the differences are, and "
            "random words of the same frequencies give as large a statistic."
        )
        verb = "is" if len(noisy) == 1 else "are"
        yield Finding(f"{count(len(noisy), 'large effect size')} {verb} noise.", escape(body))
    if not_run := study.summary["not_run"]:
        link = Markup('The corpora lack too many of the words; see <a href="#corpora">which</a>.')
        yield Finding(f"{count(len(not_run), 'test')} could not be run.", link)
    if study.parameters["runs"] == 1:
        body = "Models vary with the seed, so these figures have no intervals. Raise --runs."
        yield Finding("Each figure rests on one model.", escape(body))
