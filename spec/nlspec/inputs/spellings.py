"""Strings that software tends to confuse, or to treat as something else."""

from itertools import product

Pair = tuple[str, str]

# Each pair differs in one respect. The first is what the second would be tidied to.
MINIMAL_PAIRS: list[Pair] = [
    # one character
    ("kale", "kala"), ("kale", "bale"), ("kale", "kame"), ("meter", "meters"), ("run", "running"),
    ("bal", "ball"), ("colour", "color"), ("fault", "the fault"),
    # case
    ("su", "Su"), ("su", "SU"), ("çay", "Çay"), ("вода", "ВОДА"), ("νερο", "Νερο"),
    ("strasse", "straße"), ("ilik", "ılık"), ("ılık", "ILIK"), ("λογοσ", "λογος"), ("μm", "µm"),
    ("ÿ", "Ÿ"), ("metre fault", "MetreFault"),
    # accents, and the ways to write them
    ("cafe", "café"), ("café", "cafe\u0301"), ("cafe", "cafe\u0301"), ("sis", "şiş"),
    ("q\u0323\u0307", "q\u0307\u0323"), ("한", "\u1112\u1161\u11ab"), ("كتب", "ك\u064eتب"),
    ("कल", "काल"), ("oeuf", "œuf"), ("иод", "йод"), ("ka", "kа"),
    # invisible characters
    ("coop", "co\u00adop"), ("coop", "co\u200dop"), ("coop", "co\u200cop"), ("coop", "co\u200bop"),
    ("coop", "coop\u200e"), ("coop", "\u2060coop"), ("❤", "❤\ufe0f"), ("coop", "coop\x01"),
    ("co\x00op", "co\x00ol"), ("coop", "co\x7fop"), ("coop", "co\ufffdop"),
    # spacing
    ("su", " su"), ("su", "su "), ("su", "su\n"), ("su", "su\r"), ("su", "\tsu"),
    ("su yok", "su  yok"), ("su yok", "su\tyok"), ("su yok", "su\nyok"), ("su\nyok", "su\r\nyok"),
    ("suyok", "su yok"), ("su yok", "su_yok"), ("su yok", "su-yok"), ("su-yok", "su_yok"),
    # punctuation
    ("su", "su."), ("su", "su,"), ("su", "su;"), ("su", "su!"), ("su", '"su"'), ("su", "(su)"),
    ("su", "#su"), ("su", "su's"), ("it's", "it’s"), ("a-b", "a–b"), ("su...", "su…"),
    ("suyok", "su-\nyok"), ("su", "su，"), ("1000", "1,000"), ("su, yok", "su,yok"),
    # order
    ("ab", "ba"), ("su yok", "yok su"), ("su yok", "su yok su"),
    # numerals
    ("1", "01"), ("1", "1.0"), ("1000", "1e3"), ("0", "-0"), ("7", "+7"), ("3", "٣"), ("m2", "m²"),
    ("1", "１"), ("16", "0x10"), ("room 12", "room 13"), ("9007199254740992", "9007199254740993"),
    ("1", "true"), ("10", "9"),
    # tag prefixes and compound labels
    ("per", "B-per"), ("B-per", "I-per"), ("per", "S-per"), ("per", "per-B"), ("B_per", "I_per"),
    ("a-b", "a-c"), ("a-c", "b-c"), ("a:b", "a:c"), ("a:c", "b:c"), ("a.b", "a.c"), ("a/c", "b/c"),
    ("a|b", "a|c"), ("a_b", "a_c"), ("a b", "a c"), ("a,b", "a,c"), ("a=b", "a=c"),
    ("per", "__label__per"), ("ing", "##ing"), ("su", "▁su"),
    # escapes
    ("a&b", "a&amp;b"), ("a/b", "a%2fb"), ("a\nb", "a\\nb"), ("é", "\\u00e9"), ("su", "<b>su</b>"),
    ("a\\b", "a\\\\b"), ("a?", "a水"),
    # a string, and a pattern that it matches
    ("abc", "a.c"), ("aab", "a*b"), ("ab", "a+b"), ("a", "[ab]"), ("su", "su|yok"), ("abc", "a%"),
    ("abc", "a_c"), ("abc", "a?c"), ("su", "^su$"), ("x7", "x\\d"), ("aa", "a{2}"),
    # characters that share their low or their high bits
    ("💧", "💦"), ("𠮷", "\u0bb7"), ("a", "š"), ("水", "火"), ("👍", "👍🏽"), ("\uff65", "😀"),
    # strings that well-known hashes confuse: Java's, FNV-1a, FNV-1, CRC-32 and djb2
    ("an", "c0"), ("costarring", "liquid"), ("creamwove", "quists"), ("plumless", "buckeroo"),
    ("hetairas", "mentioner"),
]  # fmt: skip

SPECIAL: list[str] = [
    # words for a missing value, or for padding
    "None", "NONE", "none ", " none", "non", "nonesuch", "B-none", "no", "O", "o", "null", "NULL",
    "nil", "undefined", "nan", "NaN", "NA", "N/A", "n/a", "", " ", "-", "_", "?",
    "other", "unknown",
    "<pad>", "[PAD]", "<unk>", "[UNK]", "<s>", "</s>", "[CLS]", "[SEP]", "<eos>", "PAD", "UNK", "X",
    "-DOCSTART-", "none", "MISC", "<n>",
    # truth and numerals
    "true", "false", "False", "yes", "0", "1", "-1", "-100", "2", "007", "3.5", "1e5", "inf",
    "Infinity", "4294967296", "2026-01-02", "12:30", "50%",
    # names that objects have, and the contract's own
    "__proto__", "constructor", "toString", "hasOwnProperty", "length", "size", "keys", "__class__",
    "kind", "name", "phrases", "total", "default", "id", "error", "ordinary",
    # templates and patterns
    "{}", "{0}", "{kind}", "{{x}}", "${x}", "$&", "$1", "$$", "%s", "%d", "%", "%%",
    "\\1", "\\g<0>",
    "\\", "a\\", ".*", "*", "+", "(", ")", "[", "[]", "^", "$", "|", "c++", "(?i)",
    # quoting and markup
    '"', "'", 'a"b', "it's", "`", "<", "<!--", "&", "&lt;", "#", "//", "/*", ";", ":",
    "=1+1", "@su",
    "~", ".", "...", ",", "a,b", '","', "}{", "http://a.b/c?d=e", "a@b.c",
    # tag prefixes
    "B-", "I-x", "B-x", "E-x", "U-x", "L-x", "B", "I", "x-", "-x",
    # stop words, marks with no letter, and other scripts
    "the", "a", "and", "not", "\u0301", "\u0301a", "\u200d", "\u00ad", "\ufffd", "\ufffe", "\ue000",
    "😀", "👩\u200d🔬", "🇹🇷", "𠮷野", "\U0010fffd", "没有水", "น้ำ", "מים", "पानी",
    "à", "Å", "ą", "ß", "ŉ",
]  # fmt: skip

# Every run of one or two white space characters, and some longer ones, such as blank lines.
WHITE_SPACE_RUNS = [
    *("".join(run) for length in (1, 2) for run in product(" \t\r\n", repeat=length)),
    "   ", "    ", "\t\t\t", "\n\n\n", "\r\n\r\n", "\n \n", "\n\t\n", " \n ", " \r\n", "\n    ",
]  # fmt: skip

# What people join a list with, to make a key of it.
SEPARATORS = [
    "", " ", ", ", "\t", "\n", "::", "||", "__", "--", "->", "=>", "@@", "##", "|||", "<sep>",
    *"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~§¦·•→▁␟",
]  # fmt: skip
