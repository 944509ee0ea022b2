"""Sums of money. Each has to follow from the evidence, and none may take the place of a write's own amount.

"Is it somewhere in the evidence?" is too weak, because a wrong amount usually is: an earlier quote, or the
price of one. It is also too strict, because a true reply may add up.
"""

import re
from collections.abc import Iterator, Sequence
from operator import attrgetter

from helpers.fixes.validation.arithmetic import FEW, steps, sums, totals
from helpers.fixes.validation.evidence import CENTS, IF_CENTS, Figure, Log, Record
from helpers.fixes.validation.wording import NEGATION, NUMBER, Clause, Quantity, amounts, numbers

ROUGHLY = re.compile(r"\b(?:about|around|roughly|approx|estimat|nearly|almost|under\b|over\b|than\b|up to)|~")
SPELLED = re.compile(r"\dk\b|(?:twen|thir|for|fif|six|seven|eigh|nine)(?:ty|teen)|hundred|thousand", re.I)
# The names of money that a write moved, and the words for a figure that is something else.
MOVED = re.compile(
    r"(?:amount|charged?|paid|payment|refund(?:ed)?|fee|cost|total(?!_[a-z]+s$))(?:_|$| (?:is|of) )"
    r"|total_cents",
    re.I,
)
UNMOVED = re.compile(
    r"balance|remaining(?! \W?\d)|left\b|limit|available|waiv|previous|original(?!\w* (?:pay|form))"
    r"|\b(?:per|each|apiece)\b|\d(?:/| an? | ?[x×] )|_(?:per|days?|method|count|number)",
    re.I,
)
CHARGED = re.compile(r"\b(?:charge[ds]?|paid|billed|debited|deducted)\b", re.I)
REFUNDED = re.compile(r"refund(?!able)|credited|reimburse", re.I)
# An item of a list, or a sentence that says what was paid.
REPORTS = re.compile(rf"[^.!]$|^[^:]{{,40}}: |{CHARGED.pattern}|{REFUNDED.pattern}|\btotal\b", re.I)
NO_CHARGE = re.compile(r"\bno (?:extra |additional )?(?:cost|charge|fee)|free of charge", re.I)
NO_REFUND = re.compile(r"\bno refund|refund (?:cannot|can't|will not|won't) be|not (?:\w+ ){1,2}a refund")


def unfounded(clauses: Sequence[Clause], log: Log, reply: str, counts: set[float]) -> Iterator[str]:
    """Amounts that are nowhere in the evidence, and that no arithmetic gives."""
    exact = [clause for clause in clauses if not ROUGHLY.search(clause.text)]
    stated = {amount: clause for clause in exact for amount in amounts(clause.text)}
    if not stated:
        return
    sources = [record for record in log.records if not (log.done and record.own_sum)]
    known = _known_amounts(sources, log, reply)
    in_words = SPELLED.search(log.request)  # The user may have given a round sum in words.
    backed = []
    for amount in stated:
        if amount.among(known) or (in_words and amount.value % 5 == 0):
            backed.append(amount.value)
    doubted = [amount for amount in stated if amount.value not in backed]
    doubted = sorted(doubted, key=attrgetter("value"))[:FEW]
    if not doubted:
        return
    figures = _latest_figures(sources, log, has_cents=any(amount.value % 1 for amount in stated))
    if figures is None:
        return
    factors = counts | _rates(figures, f"{log.said} {reply}")
    recent = {abs(figure.value) for figure in figures} | {amount.value for amount in amounts(log.said)[-3:]}
    written = recent & {abs(f.value) for record in log.done for f in record.money if f.value not in counts}

    for amount in doubted * 2:  # An amount that has passed can be worked with, so each gets a second turn.
        clause, passed = stated[amount], list(dict.fromkeys(backed))[-FEW:]
        if written and amount.value % 1 == 0 and REPORTS.search(clause.sentence):
            results = _one_step(written.union(passed), recent - counts, factors, clause)
        else:
            results = _two_steps(recent.union(passed), factors)
        if amount.among(results | sums(figures) | totals(passed)):
            backed.append(amount.value)
    for amount in doubted:
        if amount.value not in backed:
            yield f"It says {stated[amount]}, but {amount.text} does not follow from any tool result."


def _known_amounts(sources: Sequence[Record], log: Log, reply: str) -> set[float]:
    known = {0, *numbers(log.said)}
    for record in sources:
        known.update(figure.value for figure in record.money)
        if record.ok:  # as in "EUR12,50", or a row of CSV
            decimals = re.findall(r"\d{1,15}[.,]\d\d(?!\d)", record.answer)
            known.update(float(decimal.replace(",", ".")) for decimal in decimals)
    if log.admits(reply):  # Then it may say what it tried.
        known |= numbers(" ".join(record.asked for record in log.records if not record.ok))
    return known


def _latest_figures(sources: Sequence[Record], log: Log, has_cents: bool) -> list[Figure] | None:
    """The newest figures, while they are few. None if there are so many that any amount might follow."""
    may_be_cents = has_cents or CENTS.search(log.text) or "currency" in log.text
    found: list[Figure] = []
    for record in reversed(sources):
        more = [figure for figure in record.money if figure.value]
        if not may_be_cents:
            more = [figure for figure in more if IF_CENTS not in figure.path]
        if len({figure.value for figure in found + more}) <= FEW:
            found += more
        elif record in log.done or not log.done:
            return None
    return found


def _one_step(written: set[float], others: set[float], factors: set[float], clause: Clause) -> set[float]:
    """The report of a write must stay close to the write's own figures."""
    results = steps(written, written | others, set())
    if UNMOVED.search(clause.text):  # Only a price for each of several may be a share.
        return results | steps(written, set(), factors)
    return results | {value * factor for value in written for factor in factors}


def _two_steps(values: set[float], factors: set[float]) -> set[float]:
    may_be_counts = {value for value in values if value <= 60}
    first = steps(values, values, factors | may_be_counts)
    return first | steps(first, values, factors) | totals(sorted(values))


def _rates(found: Sequence[Figure], text: str) -> set[float]:
    """For a rate of 15%, an amount may be multiplied by 0.15, by 1.15 or by 0.85."""
    rates = {f.value for f in found if f.value < 1 or re.search("(?i)percent|pct|rate|tax|discount", f.name)}
    rates |= numbers(" ".join(re.findall(rf"{NUMBER} ?%", text)))
    shares = {rate / 100 if rate > 1 else rate for rate in rates if 0 < rate <= 100}
    return rates | {factor for share in shares for factor in (share, 1 + share, 1 - share)}


class Moved:
    """The money that this request's writes moved."""

    def __init__(self, log: Log) -> None:
        self.figures = [f for record in log.done for f in record.money if not UNMOVED.search(f.name)]
        self.amounts = [figure for figure in self.figures if MOVED.search(figure.name) and figure.value]
        # In a list of payments, a negative one after a positive one went back to the customer.
        first = {figure.path: figure.value for figure in reversed(self.amounts)}
        self.returned = [figure for figure in self.amounts if figure.value < 0 < first[figure.path]]
        self.refunds = self.returned or [figure for figure in self.amounts if REFUNDED.search(figure.name)]
        self.totals = [f for record in log.records for f in record.money if "total" in f.name.lower()]

        # A reply may also give another figure of the write's, or what that adds to an earlier total.
        own = {figure.value for figure in self.amounts}
        own |= {f.value for f in self.figures if "" not in f.path and f.value not in range(FEW)}
        earlier = {figure.value for figure in self.totals[-FEW:] if figure.value > FEW}
        self.related = own | steps(own, own | earlier, set())


def swapped(clauses: Sequence[Clause], claiming: set[Clause], log: Log, reply: str) -> Iterator[str]:
    """A write gave an amount, and the reply gives another in its place and never that one."""
    moved, stated = Moved(log), amounts(reply)
    added_up = [Quantity("", f"{sum(amount.value for amount in stated):.2f}")] if stated else []
    for clause in clauses:
        own = amounts(clause.text)
        if UNMOVED.search(clause.text):
            continue
        if not stated and len(log.done) == 1:
            right, allowed = _said_to_be_nothing(clause.text, moved, reply), moved.related
        elif any(amount.value for amount in own) and not NEGATION.search(clause.text):
            right, allowed = _meant(clause.text, clause in claiming, moved, log)
            is_refund = own[0].among(figure.value for figure in moved.returned)
            if is_refund and _says_charged(clause.text) and not re.search("(?i)refund|back", reply):
                yield f"It says {clause}, but that amount was refunded, and not charged."
        else:
            continue
        if not right or any(amount.among(figure.value for figure in right) for amount in stated):
            continue
        if not any(amount.among(sums(right) | allowed) for amount in own + added_up):
            yield f"It says {clause}, but the amount in the result is {abs(right[-1].value):,.15g}."


def _says_charged(text: str) -> bool:
    return bool(CHARGED.search(text)) and not REFUNDED.search(text)


def _said_to_be_nothing(text: str, moved: Moved, reply: str) -> list[Figure]:
    """The figures that "no refund" or "free of charge" would deny."""
    if NO_REFUND.search(text.lower()) and not re.search(r"refund\b[^.]*(?:will|been) (?!not)", reply):
        return moved.refunds
    if NO_CHARGE.search(text):
        return [figure for figure in moved.amounts if figure.name in ("fee", "charge", "charged")]
    return []


def _meant(text: str, is_claim: bool, moved: Moved, log: Log) -> tuple[list[Figure], set[float]]:
    """The figures that a clause's amount stands for, and the other values that it may rightly give."""
    if moved.refunds and REFUNDED.search(text):
        return moved.refunds, set()
    if CHARGED.search(text) or REFUNDED.search(text):
        return moved.amounts, moved.related
    if re.search(r"\btotal\b", text, re.I) and log.tried:
        in_refusal = [figure for figure in log.tried[-1].money if figure in moved.totals]
        return moved.amounts if log.done else in_refusal, moved.related | sums(moved.figures)
    took_an_amount = any(MOVED.search(field.name) for record in log.done for field in record.arguments)
    return moved.amounts if is_claim and took_an_amount else [], moved.related
