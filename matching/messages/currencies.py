"""Currency codes, the signs that shops print, and how each currency's amounts are written."""

import unicodedata


def _codes(text: str) -> frozenset[str]:
    return frozenset(text.split())


ISO_CODES = _codes("""
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD
    CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD
    GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD
    KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK
    NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD
    SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VED VES VND VUV WST XAF
    XCD XCG XOF XPF YER ZAR ZMW ZWG
""")

THREE_DECIMALS = _codes("BHD IQD JOD KWD LYD OMR TND")
NO_DECIMALS = _codes("CLP COP HUF IDR ISK JPY KRW PYG VND")
COMMA_GROUPS = _codes(
    "AED AUD CAD CNY EGP GBP HKD ILS INR KES LKR MXN MYR NGN NPR NZD PHP PKR SAR SGD THB TWD USD"
)
"""Currencies in which 1,299 is over a thousand."""
POINT_GROUPS = _codes("ARS BRL CZK DKK EUR NOK PLN RON RSD SEK TRY UYU")
"""Currencies in which a shop's 1.299 is over a thousand."""

_SIGNS = {
    "AED": "د.إ",
    "AUD": "a$ au$",
    "BGN": "лв",
    "BRL": "r$",
    "CAD": "ca$ can$ cdn$ c$",
    "CHF": "sfr",
    "CNY": "元 rmb cn¥",
    "CZK": "kč",
    "EUR": "€ euro euros",
    "GBP": "£ ￡",
    "HKD": "hk$",
    "HUF": "ft",
    "IDR": "rp",
    "ILS": '₪ nis ש"ח ש״ח שח',
    "INR": "₹",
    "JPY": "円 jp¥",
    "KRW": "₩ ￦ 원",
    "KZT": "₸",
    "MXN": "mx$",
    "MYR": "rm",
    "NGN": "₦",
    "NZD": "nz$",
    "PEN": "s/",
    "PHP": "₱",
    "PLN": "zł zl",
    "RUB": "₽",
    "SAR": "ر.س",
    "SGD": "s$",
    "THB": "฿ บาท",
    "TRY": "₺ tl",
    "TWD": "nt$",
    "UAH": "₴ грн",
    "USD": "us$",
    "VND": "₫ đ",
    "ZAR": "r",
    # Signs that several currencies share name none, but they can contradict one.
    "ARS AUD BBD BMD BND BRL BSD BZD CAD CLP COP DOP FJD GYD HKD JMD KYD MXN NAD NZD SGD SRD TTD TWD USD "
    "UYU XCD": "$ ＄ dollar dollars",
    "CNY JPY": "¥ ￥",
    "DKK ISK NOK SEK": "kr",
    "INR LKR MUR NPR PKR": "rs ₨",
    "MDL RON": "lei",
    "CHF XAF XOF XPF": "fr",
    "BYN RUB": "руб р рублей рубля",
}
_MEANINGS = {sign: _codes(codes) for codes, signs in _SIGNS.items() for sign in signs.split()}
_MEANINGS |= {code.lower(): frozenset([code]) for code in ISO_CODES}
SIGNS = frozenset(_MEANINGS)


def currencies_of(sign: str) -> frozenset[str]:
    """The currencies that a code or sign can stand for. Empty if it is neither."""
    return _MEANINGS.get(unicodedata.normalize("NFKC", sign).strip().rstrip(".").lower(), frozenset())
