"""`shelfmatch worker`."""

import gc
import logging
import sys
from functools import partial
from typing import Annotated, Literal

import typer

from workers.cli.likeness import (
    DEFAULT_ENCODER,
    EncoderOption,
    MethodOption,
    SimilarOption,
    WeightOption,
    read_likeness,
)
from workers.cli.options import DEFAULT_CANDIDATES, CandidatesOption, ModelOption, RulesOption
from workers.cli.stopping import stop_on_signal
from workers.cli.streaming.settings import with_settings
from workers.logs import configure_logging
from workers.settings import Settings, WorkerSettings

# At most. A batch frees all its objects itself, so collecting garbage in the middle of one wastes time.
OBJECTS_PER_LISTING = 10
# The loop lets go of the GIL for each compiled step, and must win it back from a thread that builds an index.
SWITCH_SECONDS = 0.0005


@with_settings
def worker(
    settings: Settings,
    options: WorkerSettings,
    model: ModelOption = None,
    rules: RulesOption = None,
    candidates: CandidatesOption = DEFAULT_CANDIDATES,
    similar: SimilarOption = 0,
    similar_by: MethodOption = "tfidf",
    weight: WeightOption = None,
    encoder: EncoderOption = DEFAULT_ENCODER,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        typer.Option(envvar="SHELFMATCH_LOG_LEVEL", case_sensitive=False, help="The least that is logged."),
    ] = "info",
    processes: Annotated[
        int,
        typer.Option(
            envvar="SHELFMATCH_PROCESSES",
            min=1,
            max=256,
            help="Workers to run, one for each core. They share the port, and a dead one is restarted.",
        ),
    ] = 1,
    supervised_as: Annotated[int | None, typer.Option(hidden=True)] = None,
) -> None:
    """Run the service: answer each message on listings with one event or one dead letter.

    Serves /metrics, /healthz and /readyz. SIGTERM or Ctrl-C stops it once the batch in hand is committed.
    """
    stop = stop_on_signal()
    configure_logging(service=True, level=log_level)
    logging.getLogger("librdkafka").setLevel(logging.DEBUG)  # It only logs if its `debug` property is set.

    from matching import Matcher
    from workers.cli.loading import load_model, load_rules
    from workers.kafka.topics import check_topics
    from workers.stream.worker import Worker
    from workers.supervisor import Supervisor, obey_supervisor

    if processes > 1:
        Supervisor([sys.executable, *sys.orig_argv[1:]], processes, options).run(stop)
        return
    if supervised_as is not None:
        obey_supervisor(supervised_as, stop)

    # Before anything else, so that a worker with a bad file never joins the group or becomes ready.
    matcher_for = partial(
        Matcher,
        model=load_model(model),
        rules=load_rules(rules),
        candidates=candidates,
        similar=read_likeness(similar, similar_by, weight, encoder) if similar else None,
    )
    service = Worker(settings, options, matcher_for=matcher_for)
    check_topics(service.cluster, settings.topics)
    gc.set_threshold(max(50_000, OBJECTS_PER_LISTING * options.batch_size))
    sys.setswitchinterval(SWITCH_SECONDS)
    service.run(stop)
