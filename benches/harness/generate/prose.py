"""Seeded filler, with code spans, paths and variables about as dense as in a v6.12 install."""

from collections.abc import Sequence
from random import Random

NOUNS = (
    "ledger invoice timetable harbour parcel route tariff manifest crew berth signal archive "
    "receipt voyage permit schedule beacon cargo customer report estimate contract survey "
    "inventory shipment forecast budget notice roster journal"
)
VERBS = "review record compare confirm draft measure publish reconcile trace weigh sort approve"
ADJECTIVES = "current earlier shared missing final partial weekly signed local pending"
TAILS = (
    "before anything else changes",
    "and say what is still unknown",
    "so that the next reader can follow it",
    "unless the user has asked otherwise",
    "while the details are fresh — briefly",
    "and keep the wording plain",
)


class Prose:
    def __init__(self, seed: str) -> None:
        self.random = Random(seed)
        self._nouns, self._verbs = NOUNS.split(), VERBS.split()
        self._adjectives = ADJECTIVES.split()
        # Drawing whole sentences from a pool is what makes 400 MB quick to write.
        self._pool = [self._clause() for _ in range(20_000)]

    def noun(self) -> str:
        return self.random.choice(self._nouns)

    def title(self) -> str:
        verb, adjective = self.random.choice(self._verbs), self.random.choice(self._adjectives)
        return f"{verb.capitalize()} the {adjective} {self.noun()}"

    def _clause(self) -> str:
        other = f"`{self.noun()}_id`" if self.random.random() < 0.35 else f"**{self.noun()}**"
        return f"{self.title()} against each {other} {self.random.choice(TAILS)}"

    def sentence(self, mentions: Sequence[str] = ()) -> str:
        """One sentence in three cites one of `mentions`."""
        clause = self.random.choice(self._pool)
        if mentions and self.random.random() < 0.33:
            return f"{clause}, using {self.random.choice(mentions)}."
        return f"{clause}."

    def paragraph(self, mentions: Sequence[str] = ()) -> str:
        return " ".join(self.sentence(mentions) for _ in range(self.random.randint(2, 4)))

    def sections(self, size: int, mentions: Sequence[str], level: int = 2) -> str:
        """Headed sections of about `size` bytes in all."""
        parts: list[str] = []
        while size > 300:
            heading = f"{'#' * level} {len(parts) + 1}. {self.title()}"
            parts.append(f"{heading}\n\n{self.paragraph(mentions)}\n\n{self._block(mentions)}\n\n")
            size -= len(parts[-1])
        return "".join(parts)

    def _block(self, mentions: Sequence[str]) -> str:
        kind = self.random.random()
        if kind < 0.09:
            return f"```yaml\n{self.noun()}: {{{{{self.noun()}}}}}\nnote: {self.title()}\n```"
        if kind < 0.13:
            rows = "".join(f"\n| {self.noun()} | {self.sentence(mentions)} |" for _ in range(3))
            return f"| Item | Meaning |\n| --- | --- |{rows}"
        if kind < 0.21:
            action = f"<action>{self.sentence(mentions)}</action>"
            return f'<check if="the {self.noun()} is late">\n  {action}\n</check>'
        if kind < 0.75:
            return "\n".join(f"- {self.sentence(mentions)}" for _ in range(3))
        return self.paragraph(mentions)
