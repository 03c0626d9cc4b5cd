import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matching.messages.prices import read_price


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("449", 449, None),
        ("12,5", 12.5, None),
        ("0.125", 0.125, None),
        ("1.4495e+03", 1449.5, None),
        ("1.449,00 €", 1449, "EUR"),
        ("1\u202f449,00\xa0€", 1449, "EUR"),
        ("1.449 €", 1449, "EUR"),
        ("€1,449", 1449, "EUR"),
        ("1.449,- €", 1449, "EUR"),
        ("19€99", 19.99, "EUR"),
        ("&euro;&nbsp;20", 20, "EUR"),
        ("£1,299.00", 1299, "GBP"),
        ("$1,299", 1299, None),
        ("$.99", 0.99, None),
        ("US $24.50", 24.5, "USD"),
        ("$24.50 CAD", 24.5, "CAD"),
        ("R$ 1.299,90", 1299.9, "BRL"),
        ("CHF 1'299.–", 1299, "CHF"),
        ("1 299 kr", 1299, None),
        ("199:-", 199, None),
        ("1 299,99 zł", 1299.99, "PLN"),
        ("₹1,29,999", 129999, "INR"),
        ("Rs.499/-", 499, None),
        ("１，９８０円（税込）", 1980, "JPY"),
        ("¥1,980", 1980, None),
        ("12 990 ₽", 12990, "RUB"),
        ("\u200f12.90 ₪", 12.9, "ILS"),
        ("KWD 1.250", 1.25, "KWD"),
        ("Price: 20 eur", 20, "EUR"),
        ("19,99 € inkl. 19% MwSt.", 19.99, "EUR"),
        ("2,49 € (9,96 €/kg)", 2.49, "EUR"),
        ("was 30 now 20", 20, None),
        ("Now £20, was £30", 20, "GBP"),
        ("UVP 59,99 € jetzt 39,99 €", 39.99, "EUR"),
        ("20 € au lieu de 30 €", 20, "EUR"),
    ],
)
def test_a_price_is_read_as_its_shop_meant_it(text, amount, currency):
    assert read_price(text) == (amount, currency, ())


@pytest.mark.parametrize(
    "price",
    [
        *(0, -5, float("nan"), float("inf"), 10**400, "0,00 €", "-5", "−5 €", "Call for price", "NaN"),
        *("1,299", "1.299", "£1.299", "1,299 €", "1.2.3", "12,34,56", "19⁹⁹ €", "19 99", "1.2k"),
        *("£30 £20", "$30$20", "30,00 20,00", "10-20 €", "2 for £5", "$199 299", "20€30€", "£20 €"),
        *("was £30", "Save £5", "20% off", "from £20", "£20/month", "99p", "top 10", "9,96 €/kg"),
        *("£30 was, now £20", "30 € UVP 20 €", "59,99 € statt"),
    ],
)
def test_anything_doubtful_is_no_price(price):
    amount, _, unreadable = read_price(price)
    assert (amount, unreadable) == (None, ("price",))


@pytest.mark.parametrize(
    ("price", "currency", "expected"),
    [
        ("$20", "CAD", (20, "CAD", ())),
        (20, "eur", (20, "EUR", ())),
        (20, "€", (20, "EUR", ())),
        (20, "$", (20, None, ())),
        (20, "credits", (20, None, ("currency",))),
        ("1,299", "USD", (1299, "USD", ())),
        ("1.299", "EUR", (None, "EUR", ("price",))),
        (1.299, "EUR", (1.299, "EUR", ())),
        ("£20", "EUR", (None, None, ("price",))),
        ("", "EUR", (None, "EUR", ())),
    ],
)
def test_the_currency_field_settles_what_it_can(price, currency, expected):
    assert read_price(price, currency) == expected


@given(
    st.integers(1, 10**11),
    st.sampled_from([",.", ".,", " ,", "\xa0,", "'."]),
    st.sampled_from(["{} €", "€{}"]),
)
def test_every_locale_s_grouping_reads_back(cents, marks, shape):
    number = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert read_price(shape.format(number)) == (cents / 100, "EUR", ())


@given(st.text() | st.text("0159٣.,' €$-%(/)e", max_size=14))
def test_any_text_gives_a_positive_price_or_none(text):
    amount, *_ = read_price(text)
    assert amount is None or 0 < amount < 1e12


def test_the_manual_s_examples_are_true():
    page = (Path(__file__).parents[3] / "docs" / "messages.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\| `(.+?)` \| (\S+) \| (\S+) \|", page.partition("## Prices")[2], re.MULTILINE)
    assert len(examples) > 5
    for text, amount, currency in examples:
        assert read_price(text)[:2] == (json.loads(amount), None if currency == "null" else currency)
