"""Finding a product by its id, its codes, or any pieces of its title."""

from itertools import islice

from matching import Listing, Matcher

MAX_QUERY = 200
MAX_RESULTS = 9


class CatalogSearch:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._texts = {
            p.id: " ".join(filter(None, (p.id, p.title, p.brand, p.gtin, p.mpn))).casefold()
            for p in matcher.catalog
        }

    def __call__(self, query: str) -> list[str]:
        """Ids, best first: products that have every word, or else those that the matcher finds similar."""
        query, texts = query[:MAX_QUERY].strip(), self._texts
        words = sorted(query.casefold().split(), key=len, reverse=True)
        if not words:
            return []

        def has_all(text: str) -> bool:
            return all(word in text for word in words)

        [similar] = self._matcher.retrieve([Listing(query, gtin=query, mpn=query)])
        longest = words[0]
        containing = (key for key, text in texts.items() if longest in text and has_all(text))
        found = [
            *([query] if query in texts else []),
            *(key for key in similar if has_all(texts[key])),
            *islice(containing, MAX_RESULTS),
        ]
        return list(dict.fromkeys(found or similar))[:MAX_RESULTS]
