"""A labelled set as it is, and as it might have been, so that what is learned holds on other catalogs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import TypeVar

from msgspec import structs

from matching.catalog import Catalog
from matching.labels import Label, LabelledSet
from matching.records import Listing, Product
from matching.retrieval.shelf import Shelf
from matching.rules import Rules
from matching.text.vocabulary import bundled_vocabulary
from matching.training.lessons import Lesson, lesson

Item = TypeVar("Item")

_WITHHELD = 0.25
_MOST_LISTINGS = 4000
"""Of each variation. Its weight makes up for the rest."""
STRIPPED, SWAPPED, ECHOES, SMALL, ACCESSORIES = 0.3, 0.5, 0.1, 0.1, 0.03
"""Each variation's weight, against the set as it is."""
_SMALL_CATALOGS = 12
_ALREADY_SMALL = 100
_TEXT_FIELDS = ("title", "brand", "mpn", "price", "currency", "description")


class Variations:
    def __init__(self, labelled: LabelledSet, rules: Rules) -> None:
        self._catalog, self._labels, self._rules = labelled.catalog, labelled.labels, rules
        self._complete = [label for label in self._labels if label.complete]
        self._shelf = Shelf(self._catalog, rules)
        self._random = Random(0)

    def for_this_catalog(self) -> Iterator[Lesson]:
        yield lesson(self._shelf, self._labels)
        # Without this the trees learn that the nearest product is always the right one.
        answered = [label for label in self._complete if label.right]
        yield lesson(self._shelf, self._sample(answered, _WITHHELD * len(answered)), withhold=True)

    def for_any_catalog(self) -> Iterator[Lesson]:
        yield from self.for_this_catalog()
        yield self._stripped(("brand", "mpn", "description", "category"))
        yield self._stripped(("brand", "mpn", "description", "category", "price"))
        if self._complete:
            yield self._swapped()
            yield self._accessories()
            yield from self._echoes(self._shelf, ECHOES, 600)
            by_title = sorted(self._catalog, key=lambda product: product.title.casefold())
            for _ in range(_SMALL_CATALOGS if len(by_title) > _ALREADY_SMALL else 0):
                yield from self._small_catalog(by_title)

    def _stripped(self, fields: Sequence[str]) -> Lesson:
        """Which fields are filled in would otherwise tell the trees which set a pair comes from."""
        blank = dict.fromkeys(fields)
        catalog = Catalog(structs.replace(product, **blank) for product in self._catalog)
        labels = self._sample(self._labels, _MOST_LISTINGS)
        labels = [replace(label, listing=structs.replace(label.listing, **blank)) for label in labels]
        return self._weighed(Shelf(catalog, self._rules), labels, STRIPPED)

    def _swapped(self) -> Lesson:
        """Products trade places with one of their listings, which gives a catalog in other words."""
        labels, products = list(self._complete), {product.id: product for product in self._catalog}
        waiting = set(products)
        for at in self._sample(range(len(labels)), len(labels)):
            label = labels[at]
            if len(label.right) == 1 and (product_id := min(label.right)) in waiting:
                waiting.remove(product_id)
                product = products[product_id]
                products[product_id] = structs.replace(product, **_text_of(label.listing))
                labels[at] = replace(label, listing=structs.replace(label.listing, **_text_of(product)))
        shelf = Shelf(Catalog(products.values()), self._rules)
        return self._weighed(shelf, self._sample(labels, 2 * _MOST_LISTINGS), SWAPPED)

    def _echoes(self, shelf: Shelf, weight: float, count: int) -> Iterator[Lesson]:
        """Catalog titles as listings. Real labels hold few exact copies, some of them mislabelled."""
        twins = defaultdict(set)
        for product in shelf.catalog:
            twins[frozenset(product.title.casefold().split())].add(product.id)
        labels = [
            Label(self._echo(product), frozenset(twins[frozenset(product.title.casefold().split())]))
            for product in self._sample(shelf.catalog.products, count)
        ]
        yield self._weighed(shelf, labels, weight)
        yield self._weighed(shelf, labels[::3], weight / 3, withhold=True)

    def _echo(self, product: Product) -> Listing:
        words = product.title.split()
        change = self._random.random()
        if change < 0.3 and len(words) > 2:
            cut = self._random.randrange(1, len(words))
            words = words[cut:] + words[:cut]
        if change > 0.6 and product.category:
            words.append(product.category.removesuffix("s"))
        return Listing(" ".join(words))

    def _accessories(self) -> Lesson:
        """Things made for a product, named as sellers name them. Few sets hold any."""
        roles = {role: words for layer in bundled_vocabulary() for role, words in layer.roles.items()}
        labels = []
        for product in self._sample(self._catalog.products, 300):
            if not set(product.title.casefold().split()) & {*roles["accessory"], *roles["for"]}:
                name, joint = self._random.choice(roles["accessory"]), self._random.choice(roles["for"][:8])
                labels.append(Label(Listing(f"{name} {joint} {product.title}")))
        return self._weighed(self._shelf, labels, ACCESSORIES)

    def _small_catalog(self, by_title: Sequence[Product]) -> Iterator[Lesson]:
        """A few families of sibling products. Word rarity means less here, and rivals are few."""
        answered = [label for label in self._complete if label.right]
        places = {product.id: at for at, product in enumerate(by_title)}
        centres = [places.get(min(label.right), 0) for label in self._sample(answered, 15)]
        kept = {product.id: product for at in centres for product in by_title[max(at - 1, 0) : at + 2]}
        near = {product.id for at in centres for product in by_title[max(at - 2, 0) : at + 3]}
        shelf = Shelf(Catalog(kept.values()), self._rules)
        labels = [label for label in answered if label.right & near]
        yield self._weighed(shelf, self._sample(labels, 150), SMALL / _SMALL_CATALOGS)
        yield from self._echoes(shelf, SMALL / _SMALL_CATALOGS / 2, 30)

    def _weighed(
        self, shelf: Shelf, labels: Sequence[Label], weight: float, withhold: bool = False
    ) -> Lesson:
        return replace(
            lesson(shelf, labels, withhold), weight=weight * len(self._labels) / max(len(labels), 1)
        )

    def _sample(self, items: Sequence[Item], size: float) -> list[Item]:
        return self._random.sample(items, min(int(size), len(items)))


def _text_of(record: Listing | Product) -> dict[str, object]:
    return {field: getattr(record, field) for field in _TEXT_FIELDS}
