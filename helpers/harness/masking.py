"""Masking that keeps a value only because it is known to be safe.

Shape proves nothing: a date may be a birthday, 007 a card's code, and PA-123456 a passport. So a value stays
only in a field that is known to be safe, and a word of free text only if such a field held it too.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from helpers.names import AMOUNTS, PRIVATE, snake

HIDDEN = "***"
RECORDS = "order booking reservation ticket invoice payment refund charge transaction shipment return"
RECORD_IDS = frozenset(f"{record}_id" for record in RECORDS.split())
MONEY_FIELDS = frozenset({*AMOUNTS, "paid", "refundable"})
PERSONAL = re.compile(rf"name|mail|phone|{PRIVATE.pattern}")
# A model may put anything in a safe field, so the value has to look the part as well.
ID = r"#?[A-Za-z]{0,5}[-_]?\d{1,8}"
AMOUNT = r"-?\d{1,7}(\.\d\d?)?"
DATE = r"\d{4}-\d\d-\d\d"
MOST_ITEMS, DEEPEST = 50, 6


@dataclass(frozen=True)
class Mask:
    """Turns a text or a JSON value into one that is safe to log.

    Args:
        public: Values that are nobody's secret, such as statuses. Each stays where it is a whole value.
        fields: More fields that are safe. Each keeps a number, a flag, a date or an id, but never words.
        ids: The pattern of your record ids. Whatever fits it stays, in free text too.
    """

    public: Collection[str] = ()
    fields: Collection[str] = ()
    ids: str | None = None

    def __call__(self, value: Any, parameters: Collection[str] = (), known: Collection[str] = ()) -> Any:
        """A field's name can hold a secret too, as in `{"Ana Silva": 2}`, so only `parameters` are added."""
        return self._value(value, "", {"id", "status", *self.fields, *parameters}, known, DEEPEST)

    def text(self, text: str, known: Collection[str] = ()) -> str:
        """The words that are `known`, or are your ids. Each stretch of anything else becomes one mark."""
        kept: list[str] = []
        for word in text.split():
            core = word.lstrip("([{\"'“‘*`").rstrip(")]}\"'”’*`.,;:!?")
            money = re.fullmatch(rf"[$€£]({AMOUNT})", core.replace(",", ""))
            if core in known or (money and f"${float(money[1])}" in known) or self._is_own_id(core):
                kept.append(core)
            elif kept[-1:] != [HIDDEN]:
                kept.append(HIDDEN)
        return " ".join(kept)

    def safe_values(self, records: Iterable[Any]) -> set[str]:
        """The ids, dates and amounts in these records' safe fields, for `known`."""
        found = set()
        for record in records:
            for field, value in record.items() if isinstance(record, dict) else ():
                if self._is_safe(field, value) and snake(field) in MONEY_FIELDS:
                    found.add(f"${float(value)}")
                elif self._is_safe(field, value) and isinstance(value, str) and not value.isdigit():
                    found.add(value)
        return found

    def _is_own_id(self, text: str) -> bool:
        return bool(self.ids and re.fullmatch(self.ids, text))

    def _is_safe(self, field: str, value: Any) -> bool:
        name = snake(field)
        if name in MONEY_FIELDS:
            shape = AMOUNT
        elif name in RECORD_IDS:
            shape = ID
        elif field in self.fields and not PERSONAL.search(name):
            shape = f"{ID}|{AMOUNT}|{DATE}|True|False"
        else:
            return False
        return isinstance(value, str | int | float) and bool(re.fullmatch(shape, str(value)))

    def _value(
        self, value: Any, field: str, names: Collection[str], known: Collection[str], depth: int
    ) -> Any:
        if value is None or self._is_safe(field, value):
            return value
        if PERSONAL.search(snake(field)) or not depth:
            return HIDDEN
        if isinstance(value, str):
            return value if value in self.public else self.text(value, known)
        if isinstance(value, dict):
            kept = {}
            for key, item in value.items():
                if key in names or snake(str(key)) in RECORD_IDS | MONEY_FIELDS:
                    kept[key] = self._value(item, key, names, known, depth - 1)
            return kept | ({HIDDEN: HIDDEN} if len(kept) < len(value) else {})
        if isinstance(value, list | tuple):  # Its items are no field's value: a list can spell out a number.
            items = [self._value(item, "", names, known, depth - 1) for item in value[:MOST_ITEMS]]
            return items + [HIDDEN] * (len(value) > MOST_ITEMS)
        return HIDDEN
