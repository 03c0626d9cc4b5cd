"""`shelfmatch accessories`: the accessory classifier's training rows and words."""

from pathlib import Path
from typing import Annotated

import typer

from workers.cli.learning.shared import all_listings
from workers.cli.options import CatalogOption, ColumnOption, EncodingOption, RulesOption
from workers.terminal import printable, say

_WORDS_SHOWN = 15


def accessories(
    listings: Annotated[Path, typer.Argument(metavar="LISTINGS", help="A file of listings. No labels.")],
    catalog: CatalogOption,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write the rows here, for `train --accessory-rows`."
        ),
    ] = None,
    rules: RulesOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Guess which listings are accessories, show the words that tell, and export the guesses to correct.

    The rows that the classifier most disagrees with come first.
    """
    from matching.files import ReadOptions, check_not_an_input, read_catalog, write_table
    from matching.learning.title_words import title_words
    from matching.retrieval.vectors import parse_texts
    from matching.training.accessory_rows import fit_accessories, guess_rows
    from workers.cli.loading import load_rules

    check_not_an_input(output, [listings, catalog, rules])
    options, loaded = ReadOptions.parse(column, encoding), load_rules(rules)
    rows = guess_rows(read_catalog(catalog, options), all_listings(listings, options), loaded)
    options.check_columns_found()
    classifier, titles = fit_accessories(rows, loaded), parse_texts([row.title for row in rows], loaded)

    if output:
        scored = zip(rows, classifier.log_odds(title_words(titles)).round(1).tolist(), strict=True)
        doubtful_first = sorted(scored, key=lambda pair: pair[1] if pair[0].accessory else -pair[1])
        write_table(
            output, ("title", "accessory", "why", "log_odds"), [(*row, odds) for row, odds in doubtful_first]
        )
    else:
        words = sorted(classifier.contributions(titles), key=lambda word: word[1])
        for heading, sign in (("Accessory", -1), ("Product", 1)):
            telling = words[::sign][:_WORDS_SHOWN]
            shown = (f"{word} {effect:+.1f}" for word, effect in telling if sign * round(effect, 1) < 0)
            print(printable(f"{heading:11}{'  '.join(shown)}"))
    say(f"{sum(row.accessory for row in rows):,} of {len(rows):,} distinct titles look like accessories")
