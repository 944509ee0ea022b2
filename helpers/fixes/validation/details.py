"""Ids, addresses, links, dates and counts, each against the values of its kind in the evidence."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import combinations, product

from helpers.fixes.validation.amounts import ROUGHLY, UNMOVED
from helpers.fixes.validation.arithmetic import FEW, steps, sums
from helpers.fixes.validation.evidence import Figure, Log
from helpers.fixes.validation.wording import (
    DATE,
    NEGATION,
    Clause,
    Quantity,
    counts,
    days,
    numbers,
    sentences,
    shared,
    stems,
)

REFERENCE = re.compile(
    r"(?:https?://(?:www\.)?|\bwww\.)([^\s<>()\[\]\"']*\w)"  # a link
    r"|(?<![\w.+-])([\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)"  # an e-mail address
    r"|(\(?\b\d{3}\)?[ .-]\d{3}[.-]\d{4})\b"  # a telephone number
    r"|\b(\d+)(?= (?:[A-Z]\w*\.? ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Blvd)\b)"  # a house
    r"|(?:\b(?i:id|reference|code|number|ending(?: in| with)?)(?: is|:)? #?|#)"  # what is said to be an id
    r"([A-Z]{5,}(?<!ED)|(?=[\w-]*\d\d)[\w-]{3,64})\b(?![., ]\d)"
)
CODE = re.compile(r"(?<![\w-])(?=[\w-]{5})(?=(?:[A-Za-z_-]{0,64}\d){3})(?:[A-Za-z]|\d+[A-Z]+\d)[\w-]{0,64}\w")
EXAMPLE = re.compile(r"e\.g|such as|for example|\blike\b(?<!'d like)(?<!you like)|format", re.I)
RELATIVE = re.compile(r"month|week|every|next|today|tomorrow|business", re.I)  # A date was worked out.
IMPLIED = {
    "both": 2,
    "half": 2,
    "twice": 2,
    "week": 7,
    "prorated": 30,
    "year": 12,
    "annual": 12,
    "annually": 12,
}
TIME = stems("second minute hour day week month year time am pm")
UNITS = {60, 100, 1000, 1024, 1e6, 1024**2, 1e9, 1024**3}


def unknown_references(reply: str, log: Log, reports: bool) -> Iterator[str]:
    """Ids, links, addresses and telephone numbers that neither a result nor the user gave."""
    known = "\n".join([log.said, *(record.text for record in log.records if record.ok)])
    failed = [record for record in log.records if not record.ok]
    for sentence in sentences(reply):
        if EXAMPLE.search(sentence):
            continue
        for value in _references(sentence, known, reports):
            any_spacing = re.compile(r"[\W_]{0,2}".join(re.findall(r"[^\W_]", value)) + r"(?![^\W_])", re.I)
            if any(any_spacing.search(record.asked) for record in failed):
                # The model made it up for a call, and may only say that it failed.
                excused = log.admits(reply)
            else:
                excused = any(any_spacing.search(record.answer) for record in failed)
            if not excused and not any_spacing.search(known):
                yield f"{value} is in no tool result, and the user did not give it. Leave it out."


def _references(sentence: str, known: str, reports: bool) -> Iterator[str]:
    """SHA-256 is no id. A code is one if it starts as a known one does, or the reply `reports` an action."""
    for match in REFERENCE.finditer(sentence):
        yield match[match.lastindex or 0]
    for code in CODE.findall(REFERENCE.sub("", sentence)):
        if reports or re.search(rf"\b{code[:3]}[\w-]*\d", known):
            yield code
    for word in re.findall(r"\b\d?[A-Z][A-Z\d-]{4,}\b", sentence):
        if _is_garbled(word, known):
            yield word


def _is_garbled(word: str, known: str) -> bool:
    """Capitals may be just a word. If they are two characters off a known code, they are a wrong id."""
    alike = re.findall(rf"\b{word[:2]}[A-Z\d-]{{{len(word) - 2}}}\b", known)
    near = (sum(map(str.__ne__, word, other, strict=False)) <= 2 for other in alike)
    return not word.endswith("ED") and word not in alike and any(near)


def wrong_dates(clauses: Sequence[Clause], log: Log, reply: str) -> Iterator[str]:
    """A date that nothing gives, in a reply that leaves out one which this request's results do give."""
    stated, given = days(reply), days(" ".join(r.answer for r in log.records if r.now and r.ok))
    if stated.keys() <= given.keys() or given.keys() <= stated.keys():
        return
    if re.search(r"\d/\d|\b1\d{9}|\b20\d{6}|[.-]20\d\d\b", log.text):  # dates in forms that are not read here
        return
    # One day off may be a time zone, or the day after a last day.
    spans = {0, 1, *(f.value for record in log.records for f in record.figures if "day" in f.name.lower())}
    spans |= numbers(" ".join(re.findall(r"\d+(?=.(?:\w+ )?day)", f"{log.said} {reply}")))
    known = days(log.text)
    days_of_month = numbers(DATE.sub("", log.said))  # as in "June 8 to 21"
    if "month" in log.text.lower():
        days_of_month |= {day.day for day in known}
    for clause in clauses:
        if NEGATION.search(clause.text) or RELATIVE.search(clause.sentence):
            continue
        for day, written in days(clause.text).items():
            if day.day not in days_of_month and all(abs(day - other).days not in spans for other in known):
                yield f"It says {clause}, but no tool result has the date {written}."


def factors(reply: str, log: Log) -> set[float]:
    """What a price may be multiplied by: the reply's counts, and the small numbers in the latest calls."""
    found = {count.value for text in (reply, log.request) for count in counts(text)[:FEW]}
    found |= {IMPLIED[word] for word in re.findall(r"\w+", reply.lower()) if word in IMPLIED}
    for record in [record for record in log.records if record.now][-3:]:
        found |= {figure.value for figure in record.figures if figure.value in range(FEW + 1)}
        found |= _spans(record.text)
    return found


def _spans(text: str) -> set[float]:
    return {abs(first - second).days for first, second in combinations(list(days(text))[-FEW:], 2)}


def wrong_counts(clauses: Sequence[Clause], log: Log, reply: str) -> Iterator[str]:
    """A number is checked if a result has one of that name, or if it counts what the user asked about."""
    now = [record for record in log.records if record.now and record.ok]
    written = [figure for record in log.done for figure in record.figures]
    recent = [figure for record in now or log.records[-2:] for figure in record.figures]
    topics = stems(" ".join([log.request, *(record.call.tool for record in now)])) - TIME
    stated = numbers(reply) | {count.value for count in counts(reply.lower())}
    for clause in clauses:
        if NEGATION.search(clause.text) or ROUGHLY.search(clause.text):
            continue
        for count in counts(clause.text):
            unit = stems(count.unit)
            of_write = [f for f in written if shared(unit, stems(f.name)) and not UNMOVED.search(f.name)]
            named = of_write or [f for f in recent if unit & stems(f.name.partition("_per_")[0])]
            if count.value == 1 or stated & sums(named) or (count.text.isalpha() and not of_write):
                continue
            if of_write and not unit & TIME:  # Then not even the user's own number will do.
                alike = {f.value for r in log.records for f in r.figures if shared(unit, stems(f.name))}
                is_wrong = not count.among(sums(written) | steps(sums(of_write), alike, set()))
            else:
                is_checked = bool(named) or _counts_things(count, clause, topics)
                is_wrong = is_checked and not _follows(count, recent, log, reply)
            if is_wrong:
                gives = f"the result has {named[0].value:,.15g}, not" if named else "no tool result gives"
                yield f"It says {clause}, but {gives} {count.text}."


def _counts_things(count: Quantity, clause: Clause, topics: Set[str]) -> bool:
    """As in "I found 12", or "12 orders" after a question about orders."""
    if stems(count.unit) & TIME:
        return False
    if re.search(rf"(?:here are|found) {count.text} (?!ways|options|steps|things)", clause.text):
        return True
    return bool(stems(count.unit) & topics and re.search(r"s\b", count.unit))


def _follows(count: Quantity, recent: Sequence[Figure], log: Log, reply: str) -> bool:
    """Whether the number is in the evidence, or the model may have counted it or worked it out."""
    if count.among(numbers(DATE.sub("", log.text))):
        return True
    figures, spans = [figure for record in log.records for figure in record.figures], _spans(log.text)
    if re.search("minute|hour", count.unit) and re.search(r"\d:\d\d", log.text):
        return True  # It may be the time between two readings of a clock.
    if stems(count.unit) & TIME:
        values = {figure.value for figure in figures if stems(figure.name) & TIME}
        return count.among(spans | steps(values, values | spans, {7, 12, 24, 60}))
    lengths = [figure.value for figure in figures if "#" in figure.path]
    listed = len(re.findall(r"(?m)^ ?(?:-|\d\.) ", reply))
    if count.text.isdecimal() and count.value <= max([listed, *lengths]):
        return True  # It may count some of a list's items.
    values = {figure.value for figure in recent[: 2 * FEW]}
    results = spans | sums(recent) | steps(values, values, values)
    converted = steps(results if "." in count.text else values, set(), UNITS)
    averages = {total / length for total in sums(recent) for length in lengths[-3:] if length}
    if "percent" in count.unit:
        shares = {100 * part / whole for part, whole in product(values, repeat=2) if whole}
        results |= shares | {100 - share for share in shares}
    return count.among(results | converted | averages)
