"""Words around a price. Any word not listed here ("save", "from", "month") makes the price unreadable."""

FORMER_PRICE = """
    was, rrp, msrp, list price, regular price, original price, old price, instead of, compare at,
    uvp, statt, vorher, bisher, au lieu de, avant, antes, pvpr, anziché, invece di, prima, adviesprijs,
    było, zamiast, было, вместо, 原价
"""
"""What follows one of these is not the price on offer."""

HARMLESS = """
    price, our, your, sale, special, offer, current, is, now, only, just, each, ea, buy, it,
    incl, inc, including, included, vat, tax, gst, free, shipping, delivery,
    preis, unser, jetzt, nur, inkl, mwst, ust, gesetzl, stück,
    prix, maintenant, seulement, ttc, tva, incluse,
    precio, ahora, solo, sólo, iva, incluido, preço, agora, apenas, prezzo, ora, inclusa,
    prijs, nu, btw, pris, moms, hinta, nyt, cena, teraz, brutto, szt, dph, s, ár, fiyat, kdv, dahil, preț,
    цена, ціна, сейчас, шт, מחיר, 价格, 售价, 现价, 価格, 税込, 가격
"""


def listed(words: str) -> list[str]:
    return [word.strip() for word in words.split(",")]
