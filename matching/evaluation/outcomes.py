"""A matcher's answers, set beside the labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matching.answers import Match
from matching.labels import Label
from matching.matcher import Matcher

RANKS = 5
"""How many candidates the ranking figures look at, and so how many the matcher must list."""
_BATCH = 2000


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one labelled listing."""

    label: Label
    match: Match
    answer: str | None
    """The product that counts as the matcher's answer."""
    retrieved: bool
    """Whether retrieval returned a right product, at any rank."""

    @classmethod
    def of(
        cls, label: Label, match: Match, retrieved: Sequence[str] = (), *, related: bool = False
    ) -> "Outcome":
        """With `related`, the product of a `related` event counts as an answer too."""
        answer = match.identified if related else match.product_id
        return cls(label, match, answer, not label.right.isdisjoint(retrieved))

    @property
    def answer_is_right(self) -> bool | None:
        return None if self.answer is None else self.label.judge(self.answer)

    @property
    def first_is_right(self) -> bool | None:
        """Judges the first candidate, whatever the status."""
        return self.label.judge(self.match.candidates[0].product_id) if self.match.candidates else None

    @property
    def rank(self) -> int | None:
        """The place of the first right candidate, from 1."""
        places = enumerate(self.match.candidates[:RANKS], 1)
        return next((place for place, found in places if found.product_id in self.label.right), None)


def answer_labels(
    matcher: Matcher,
    labels: Sequence[Label],
    *,
    related: bool = False,
    advance: Callable[[int], None] = lambda steps: None,
) -> list[Outcome]:
    """Runs a matcher that was built with `candidates=RANKS` or more."""
    outcomes = []
    for start in range(0, len(labels), _BATCH):
        batch = labels[start : start + _BATCH]
        listings = [label.listing for label in batch]
        answers = zip(batch, matcher.match(listings), matcher.retrieve(listings), strict=True)
        outcomes += [Outcome.of(*answer, related=related) for answer in answers]
        advance(len(batch))
    return outcomes
