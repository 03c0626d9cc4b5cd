"""The list of commands, in the order that `--help` shows them."""

from typing import Annotated

import typer

from workers.cli import dataset, demo, evaluate, explain, gaps, match, schema, similar, train
from workers.cli.learning import accessories, aliases, categories, machine, semantic
from workers.cli.reviewing import review, verdict, verdicts
from workers.cli.streaming import catalog, dlq, init, publish, rematch, status, tail, worker
from workers.logs import configure_logging

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"shelfmatch {version('shelfmatch')}")
        raise typer.Exit


@app.callback()
def shelfmatch(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Match competitors' listings to your product catalog, from files or from Kafka."""
    configure_logging()


app.command()(demo.demo)

# Files
app.command()(match.match)
app.command()(explain.explain)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(dataset.dataset)
app.command()(schema.schema)

# Beyond exact matches
app.command()(similar.similar)
app.command()(gaps.gaps)

# Optional methods
app.command()(categories.categories)
app.command()(aliases.aliases)
app.command()(accessories.accessories)
app.command()(machine.machine)
app.command()(semantic.semantic)

# Streaming
app.command()(init.init)
app.add_typer(catalog.app, name="catalog")
app.command()(publish.publish)
app.command()(worker.worker)
app.command()(status.status)
app.command()(tail.tail)
app.command()(rematch.rematch)
app.command()(dlq.dlq)

# People's decisions
app.command()(review.review)
app.command()(verdict.verdict)
app.add_typer(verdicts.app, name="verdicts")
