"""`shelfmatch semantic`: fits the fusion of TF-IDF and a sentence encoder."""

from typing import get_args

from workers.cli.learning.shared import SaveOption, TestOption, print_rankings, save_with
from workers.cli.likeness import DEFAULT_ENCODER, EncoderOption, Method
from workers.cli.options import (
    ColumnOption,
    EncodingOption,
    LabelsArgument,
    LabelsCatalogOption,
    ModelOption,
    RulesOption,
)
from workers.terminal import progress_bar


def semantic(
    labels: LabelsArgument,
    catalog: LabelsCatalogOption = None,
    test: TestOption = None,
    encoder: EncoderOption = DEFAULT_ENCODER,
    model: ModelOption = None,
    save: SaveOption = None,
    rules: RulesOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Fit how TF-IDF and a sentence encoder are weighed in `--similar-by fused`, and compare the methods."""
    from matching import Likeness
    from matching.evaluation import RANKS
    from matching.evaluation.rankings import measure_rankings
    from matching.files import ReadOptions, check_not_an_input, read_labels
    from matching.similar.ranking import SimilarProducts
    from matching.training.fusion import fit_fusion
    from workers.cli.loading import load_model, load_rules
    from workers.encoders import load_encoder

    check_not_an_input(save, [labels, catalog, test, rules])
    options, start = ReadOptions.parse(column, encoding), load_model(model)
    labelled = read_labels(labels, catalog, options)
    held_out = read_labels(test, labelled.catalog, options).labels if test else ()
    words, sentences = load_rules(rules), load_encoder(encoder)
    with progress_bar("Encoding the catalog", len(labelled.catalog)) as advance:
        fusion = fit_fusion(labelled, sentences, words, advance)
    print(f"Fitted: {fusion}")
    save_with(start, save, fusion=fusion)

    scores = {}
    for method in get_args(Method) if held_out else ():
        ranking = SimilarProducts(labelled.catalog, Likeness(method, {}, RANKS, sentences), words, fusion)
        scores[method] = measure_rankings(held_out, ranking.rank([label.listing for label in held_out]))
    print_rankings(scores)
