"""What the commands that match on their own have in common."""

from pathlib import Path

from matching import Catalog, Likeness, Matcher, Model, Rules


def load_matcher(
    catalog: Catalog, model: Path | None, rules: Path | None, candidates: int, similar: Likeness | None = None
) -> Matcher:
    return Matcher(
        catalog,
        Model.load(model) if model else None,
        Rules.load(rules) if rules else None,
        candidates=candidates,
        similar=similar,
    )
