"""What the commands that match on their own have in common."""

from pathlib import Path

from matching import Catalog, Matcher, Model, Rules


def load_matcher(catalog: Catalog, model: Path | None, rules: Path | None, candidates: int) -> Matcher:
    return Matcher(
        catalog,
        Model.load(model) if model else None,
        Rules.load(rules) if rules else None,
        candidates=candidates,
    )
