import pytest
from hypothesis import given
from hypothesis import strategies as st
from stdnum import ean

from matching.barcodes import gtin_keys


@pytest.mark.parametrize(
    "text",
    [
        "074123004566",
        "74123004566",
        "0074123004566",
        "00074123004566",
        "74123004566.0",
        "0 74123 00456 6",
        "UPC-A: 074123004566",
        "'074123004566",
        '="074123004566"',
        "7.4123004566E+10",
        "０７４１２３００４５６６",
    ],
)
def test_spellings_of_one_barcode_give_one_key(text):
    assert gtin_keys(text) == (74123004566,)


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("04252614", "042100005264"),
        ("4252614", "042100005264"),
        ("01234531", "012300000451"),
        ("01234543", "012340000053"),
        ("06543217", "065100004327"),
        ("0-306-40615-2", "9780306406157"),
        ("ISBN 080442957X", "9780804429573"),
    ],
)
def test_upc_e_and_isbn_10_meet_their_long_forms(short, long):
    assert gtin_keys(long) == (int(long),)
    assert int(long) in gtin_keys(short)


def test_digits_that_are_valid_in_two_ways_give_both_keys():
    assert gtin_keys("04963406") == (49000006346,)
    assert gtin_keys("05678952") == (5678952, 56789000052)


@pytest.mark.parametrize(
    "text",
    [
        *("", "n/a", "17", "074123004567", "4.01235E+12", "4,01235E+12", "4012350000000", "1" * 100),
        *("0000000000000", "9999999999994", "1111111111116", "123456789012", "1234567890128", "12345670"),
    ],
)
def test_damage_and_placeholders_give_no_key(text):
    assert gtin_keys(text) == ()


@given(st.from_regex(r"[2-9][0-9]{9,12}", fullmatch=True), st.sampled_from("0123456789"))
def test_no_key_has_a_check_digit_that_stdnum_rejects(body, last):
    assert not gtin_keys(body + last) or last == ean.calc_check_digit(body)


@given(st.text() | st.text("0123456789٣².,E+X -", max_size=16))
def test_any_text_gives_at_most_two_valid_keys(text):
    keys = gtin_keys(text)
    assert len(keys) <= 2
    assert all(ean.is_valid(f"{key:014}") for key in keys)
