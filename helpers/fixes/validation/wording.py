"""What a reply says: its statements, amounts, counts and dates. Nothing here looks at the calls."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

IRREGULAR = {"paid": "pay", "sent": "send", "made": "make", "done": "do", "bought": "buy", "sold": "sell"}
IRREGULAR |= {"froze": "freeze", "frozen": "freeze", "set": "set", "reset": "reset", "put": "put"}
PAST = rf"(?:[a-z]{{1,30}}[a-df-z]ed|{'|'.join(IRREGULAR)})"
NEGATION = re.compile(
    r"\b(?:not|no(?! problem| worries)|never|nothing|none|neither|nor|cannot|unable|failed)\b|n't\b|❌", re.I
)
SUPPOSING = re.compile(
    r"\b(?:if|whether|once|when|until|unless|before|after|as soon as|ensure|make sure|would|could(?! ?n[o'])"
    r"|might|(?-i:may)|e\.g|such as|for example|usually|typically|normally|you (?:said|mentioned))\b",
    re.I,
)
CLAUSE_END = re.compile(
    r"; | - |—|,? (?:but|so|because|since|although|though|while|whereas|instead of|rather than)\b"
    r"|,? (?:and|as) (?=(?:I|we|you|your|the|an?|it|no|nothing|there)\b)"
    r"|, (?!(?:which|and|including|is|was|has)\b|\S*\d)"
)
TYPOGRAPHY = str.maketrans("‐‑–−’", "----'", "*`\\\u200b")

NUMBER = r"(?<![\w.])(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,15})(?:\.\d{1,17})?(?!\d)"
CURRENCIES = "USD|EUR|GBP|JPY|CAD|AUD|CHF|INR"
AMOUNT = re.compile(
    rf"(?:[$€£¥₹] ?|\b(?:{CURRENCIES}) )-?({NUMBER})(?![.,]?\d| ?[kKmM]\b| [mb]illion)"
    rf"|(?<!\d,)({NUMBER}) ?(?:[$€£](?!\d)|(?:{CURRENCIES}|dollars?|euros?)\b)"
)
NUMERALS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
COUNT = re.compile(rf"(?<![#:/,-])({NUMBER}|\b(?:{'|'.join(NUMERALS)})\b)(%|(?: [A-Za-z]+){{,2}})(?![\w:/-])")
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = rf"({'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
DATE = re.compile(
    rf"\b\d{{4}}-(\d\d)-(\d\d)(?!\d)|\b{MONTH}\.? (\d\d?)(?![\d:])"
    rf"|(?<![\w:])(\d\d?)(?:st|nd|rd|th)? (?:of )?{MONTH}",
    re.I,
)


@dataclass(frozen=True)
class Clause:
    text: str
    sentence: str

    def __str__(self) -> str:
        return f'"{self.text[:120]}"'


@dataclass(frozen=True)
class Quantity:
    text: str
    digits: str
    unit: str = ""  # the words that say what is counted

    @property
    def value(self) -> float:
        return float(self.digits.replace(",", ""))

    def among(self, values: Iterable[float]) -> bool:
        """Whether one of the values rounds to this, whatever its sign."""
        own, slack = self.value, 0.5001 / 10 ** len(self.digits.partition(".")[2])
        return any(abs(abs(value) - own) <= slack for value in values)


def plain(text: str) -> str:
    """Text without its Markdown and its typographic spaces, hyphens and quotes."""
    text = re.sub(r"\*(?=\w?@)", " ", unicodedata.normalize("NFKC", text))  # j***@x.com is no address
    return re.sub(r"[^\S\n]+", " ", text.translate(TYPOGRAPHY))


def sentences(text: str) -> list[str]:
    """Each sentence, list item and table row, without its bullet."""
    text = re.sub(r"(?m)^ ?(?:[-•>]|#+|\d+[.)]) ", "", plain(text))
    return [part.strip() for part in re.split(r"\n|(?<=[.!?])(?<!e\.g\.) ", text) if part.strip()]


def statements(text: str) -> list[Clause]:
    """The clauses that are given as fact: no question, and nothing from an "if" or a "would" onwards."""
    found = []
    for sentence in (sentence for sentence in sentences(text) if not sentence.endswith("?")):
        parts = CLAUSE_END.split(SUPPOSING.split(sentence)[0])
        found += [Clause(part.strip(), sentence) for part in parts if part.strip()]
    return list(dict.fromkeys(found))


def numbers(text: str) -> set[float]:
    return {float(found.replace(",", "")) for found in re.findall(NUMBER, text)}


def amounts(text: str) -> list[Quantity]:
    return [Quantity(match[0], match[1] or match[2]) for match in AMOUNT.finditer(text)]


def counts(text: str) -> list[Quantity]:
    """Each number that is no amount or date. Its unit follows it, or comes first as in "rated 4.5"."""
    text = re.sub(r"(?<=\d)-(?=\d\d? )", " to ", DATE.sub("", AMOUNT.sub("", text)))
    found = []
    for match in COUNT.finditer(text):
        unit = match[2].replace("%", "percent")
        if not unit and "." in match[1]:
            unit = text[max(0, match.start() - 20) : match.start()]
        unit = re.sub(r"\b(?:\w\w?|for|from|the|and|are|was|per|with)\b", "", unit)
        digits = str(NUMERALS.index(match[1])) if match[1].isalpha() else match[1]
        found.append(Quantity(match[1], digits, unit))
    return found


def days(text: str) -> dict[date, str]:
    """Each day in a text, and how it is written there. Replies seldom give the year, so it is left out."""
    found = {}
    for match in DATE.finditer(text):
        with suppress(ValueError):
            month = match[1] or MONTHS.index((match[3] or match[6]).lower()) + 1
            found[date(2000, int(month), int(match[2] or match[4] or match[5]))] = match[0]
    return found


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """One form for cancel, canceled, cancelled and cancellation."""
    word = IRREGULAR.get(word.lower(), word.lower())
    word = re.sub(r"(?<=\w\w\w)(?:ations?|ments?|ings?|ed|es|s|e)$", "", word)
    return re.sub(r"(.)\1$", r"\1", word).replace("y", "i")


@lru_cache(maxsize=1024)
def stems(text: str) -> frozenset[str]:
    """The words of a sentence, or of a name in snake_case or camelCase."""
    return frozenset(map(stem, re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text)))


def past_verbs(text: str) -> set[str]:
    return {stem(word) for word in set(re.findall(r"[a-z]+", text.lower())) if re.fullmatch(PAST, word)}


def shared(words: Collection[str], names: Collection[str]) -> set[str]:
    """The names that are among the words, whole or in short, as "application" is by "app"."""
    return {name for name in names if any(name[:n] in words for n in (len(name), *range(3, len(name))))}
