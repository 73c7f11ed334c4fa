"""Currency symbols, codes and names, from the Unicode CLDR tables in Babel."""

from babel import Locale
from babel.numbers import get_currency_name

_ENGLISH = Locale("en")
# Codes that financial text mostly uses as words, tickers or abbreviations.
_NOT_MONEY = frozenset(
    "ALL AMD ANG BAM BOB BSD CDF COP CRC CUP CVE GEL IRR MAD MGA MOP NIO NPR PEN RON SCR SDG "
    "SOS SSP TMT TOP TRY TTD WST XXX".split()
)
_CODES = [str(code) for code in _ENGLISH.currency_symbols if code not in _NOT_MONEY]

#: Lower-cased symbols and codes, as they stand before or after a number.
SIGNS: dict[str, str] = {
    **{_ENGLISH.currency_symbols[code].lower(): code for code in _CODES},
    **{code.lower(): code for code in _CODES},
    **{"us$": "USD", "u.s.$": "USD", "c$": "CAD", "cdn$": "CAD", "au$": "AUD", "s$": "SGD"},
    **{
        "rmb": "CNY",
        "rmb¥": "CNY",
        "rs": "INR",
        "rs.": "INR",
        "&euro;": "EUR",
        "&pound;": "GBP",
        "₽": "RUB",
        "₺": "TRY",
    },
    **{"mex$": "MXN", "can$": "CAD", "sg$": "SGD", "sfr.": "CHF"},
    **{"₦": "NGN", "฿": "THB", "₴": "UAH", "zł": "PLN", "kč": "CZK"},
}

#: Abbreviations that are currencies only before an amount of money, and only in this letter case.
CASED_PREFIXES = {"R": "ZAR", "RM": "MYR", "Rp": "IDR", "NIS": "ILS", "SFr": "CHF"}

#: Lower-cased names, as they follow a number. Bare `pesos` or `francs` name no one currency.
NAMES: dict[str, str] = {
    **{get_currency_name(code, n, _ENGLISH).lower(): code for code in _CODES for n in (1, 2)},
    **dict.fromkeys(["dollar", "dollars", "bucks", "u.s. dollars", "u.s. dollar"], "USD"),
    **dict.fromkeys(["pounds", "sterling", "pounds sterling"], "GBP"),
    **dict.fromkeys(["yuan", "renminbi"], "CNY"),
    **dict.fromkeys(["reais", "brazilian reais"], "BRL"),
    **{"yen": "JPY", "rupees": "INR", "rand": "ZAR", "won": "KRW", "korean won": "KRW"},
    **{"rubles": "RUB", "roubles": "RUB", "baht": "THB", "ringgit": "MYR", "rupiah": "IDR"},
}

#: Hundredths of a currency.
SUBUNITS: dict[str, str] = {
    **dict.fromkeys(["cent", "cents", "¢", "c", "pennies"], "USD"),
    **dict.fromkeys(["euro cent", "euro cents", "eurocent", "eurocents"], "EUR"),
    **dict.fromkeys(["pence", "p"], "GBP"),
}

CURRENCIES = frozenset(SIGNS.values())
