"""An evaluation as one HTML page that loads nothing from elsewhere."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import jinja2

from matching.catalog import Catalog
from matching.evaluation.curves import Bin, Point, calibration, precision_recall
from matching.evaluation.outcomes import Outcome
from matching.evaluation.scores import FIGURES, Scores, format_share, measure

_ROWS = 50
_GROUPS = 30
_CURVE_POINTS = 400


@dataclass(frozen=True)
class Run:
    """One model's answers to the labels."""

    name: str
    version: str
    outcomes: Sequence[Outcome]

    @cached_property
    def scores(self) -> Scores:
        return measure(self.outcomes)

    @property
    def curve(self) -> list[Point]:
        """Few enough points to draw."""
        points = precision_recall(self.outcomes)
        return points[:: len(points) // _CURVE_POINTS + 1] + points[-1:]

    @property
    def bins(self) -> list[Bin]:
        return calibration(self.outcomes)


class Change(NamedTuple):
    """A listing that two models answer differently."""

    effect: str
    before: Outcome
    after: Outcome


# Worst first.
_EFFECTS = ("now wrong", "now missed", "other answer", "no longer wrong", "now right")


def changes(before: Run, after: Run) -> list[Change]:
    pairs = zip(before.outcomes, after.outcomes, strict=True)
    found = [Change(_effect(old, new), old, new) for old, new in pairs if old.answer != new.answer]
    return sorted(found, key=lambda change: (_EFFECTS.index(change.effect), -change.after.match.confidence))


def _effect(before: Outcome, after: Outcome) -> str:
    was, now = before.answer_is_right, after.answer_is_right
    if was == now or (now is None and after.answer is not None):
        return "other answer"
    if now is None:
        return "now missed" if was else "no longer wrong"
    return "now right" if now else "now wrong"


def render_report(title: str, catalog: Catalog, run: Run, baseline: Run | None = None) -> str:
    """The page for `run`, and for what changed since `baseline` if there is one."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("matching.evaluation", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"share": format_share, "count": "{:,}".format}

    def category(outcome: Outcome) -> str:
        label = outcome.label
        return label.listing.category or (label.right and catalog[min(label.right)].category) or "(none)"

    wrong = [outcome for outcome in run.outcomes if outcome.answer_is_right is False]
    missed = [outcome for outcome in run.outcomes if outcome.label.right and outcome.answer is None]
    changed = changes(baseline, run) if baseline else []
    return environment.get_template("report.html").render(
        title=title,
        catalog=catalog,
        run=run,
        baseline=baseline,
        figures=FIGURES,
        groups={
            "category": _by(category, run.outcomes),
            "seller": _by(lambda outcome: outcome.label.listing.seller, run.outcomes),
        },
        wrong=sorted(wrong, key=lambda outcome: -outcome.match.confidence)[:_ROWS],
        missed=sorted(missed, key=lambda outcome: outcome.match.confidence)[:_ROWS],
        missed_count=len(missed),
        effects=Counter(change.effect for change in changed),
        changed=[c for effect in _EFFECTS for c in [c for c in changed if c.effect == effect][:_ROWS]],
        rows=_ROWS,
    )


def _by(name_of: Callable[[Outcome], str], outcomes: Sequence[Outcome]) -> list[tuple[str, Scores]]:
    """The largest groups' scores, and one row for the rest."""
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(name_of(outcome), []).append(outcome)
    ranked = sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
    if len(ranked) > _GROUPS + 1:
        rest = [outcome for _, members in ranked[_GROUPS:] for outcome in members]
        ranked[_GROUPS:] = [(f"({len(ranked) - _GROUPS:,} others)", rest)]
    return [(name, measure(members)) for name, members in ranked]
