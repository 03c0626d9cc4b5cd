"""What a token can be, one bit each. Attributes are the marks that can conflict between two titles."""

_bits = (1 << position for position in range(62))

MASS, VOLUME, STORAGE, LENGTH, DOSE, POWER, FREQUENCY = (next(_bits) for _ in range(7))
VOLTAGE, CHARGE, RESOLUTION, PERCENT, SEATS, DURATION, PACK, PIECES = (next(_bits) for _ in range(8))
COLOUR, FLAVOUR, SIZE, GENDER, YEAR, EDITION, FORMULA = (next(_bits) for _ in range(7))
MATERIAL, FORM, FINISH, POSITION, FITTING, VARIANT = (next(_bits) for _ in range(6))
BRAND, MODEL, GTIN, ACCESSORY, WORDING, UNCLEAR_AMOUNT = (next(_bits) for _ in range(6))

IGNORED, NOT_NEW, BUNDLE, WITH, FOR, WITHOUT, DURABLE, COMPANY = (next(_bits) for _ in range(8))
TIMES, PACK_OF, SIZE_IS, MULTIPACK, PLAIN, NEW, EXTRA, MEMORY, SEVERAL = (next(_bits) for _ in range(9))
SURELY_NOT_NEW, IMITATION, QUALIFIER = (next(_bits) for _ in range(3))

IN_BUNDLE = next(_bits)
"""Names an extra that comes with the product."""
IN_CODE = next(_bits)
"""Part of a word that holds a number other than a quantity."""
REPEATED = next(_bits)
"""The same token came earlier in the record."""
LEADER = next(_bits)
"""The word that most likely names the maker."""
DESCRIBED_NOT_NEW = next(_bits)
"""Of a record whose description says so."""
UNSURE_UNIT = next(_bits)
"""A quantity with a one-letter unit, which may mean something else: 8G is grams or gigabytes."""

UNITS = {
    "mass": MASS,
    "volume": VOLUME,
    "storage": STORAGE,
    "length": LENGTH,
    "dose": DOSE,
    "power": POWER,
    "frequency": FREQUENCY,
    "voltage": VOLTAGE,
    "charge": CHARGE,
    "resolution": RESOLUTION,
    "percent": PERCENT,
    "seats": SEATS,
    "duration": DURATION,
    "pack": PACK,
    "pieces": PIECES,
}
CHOICES = {
    "colour": COLOUR,
    "flavour": FLAVOUR,
    "size": SIZE,
    "gender": GENDER,
    "edition": EDITION,
    "formula": FORMULA,
    "material": MATERIAL,
    "form": FORM,
    "finish": FINISH,
    "position": POSITION,
    "fitting": FITTING,
    "variant": VARIANT,
}
ATTRIBUTES = (
    UNITS
    | CHOICES
    | {
        "year": YEAR,
        "brand": BRAND,
        "model": MODEL,
        "gtin": GTIN,
        "accessory": ACCESSORY,
        "condition": NOT_NEW,
        "wording": WORDING,
        "amount": UNCLEAR_AMOUNT,
    }
)
ROLES = {
    "ignored": IGNORED,
    "new": NEW,
    "not_new": NOT_NEW,
    "surely_not_new": SURELY_NOT_NEW,
    "bundle": BUNDLE,
    "with": WITH,
    "for": FOR,
    "imitation": IMITATION,
    "without": WITHOUT,
    "accessory": ACCESSORY,
    "extra": EXTRA,
    "memory": MEMORY,
    "several": SEVERAL,
    "durable": DURABLE,
    "qualifier": QUALIFIER,
    "company": COMPANY,
    "times": TIMES,
    "pack_of": PACK_OF,
    "size_is": SIZE_IS,
    "plain": PLAIN,
}

QUANTITY = sum(UNITS.values())
CHOICE = sum(CHOICES.values())
KINDS = MATERIAL | FORM | FINISH | POSITION | FITTING
COMPARED = QUANTITY | CHOICE | YEAR
"""The attributes that tokens carry themselves."""
AMOUNT = MASS | VOLUME | PACK | PIECES
"""The attributes that say how much is sold."""
HARMLESS = IGNORED | WITH | FOR | TIMES | NEW | AMOUNT
"""One side having a word with such a mark does not make it another product."""
TECHNICAL = STORAGE | POWER | FREQUENCY | VOLTAGE | CHARGE | RESOLUTION
"""Things measured in these units are not used up."""


def attribute_names(marks: int) -> list[str]:
    return [name for name, bit in ATTRIBUTES.items() if marks & bit]
