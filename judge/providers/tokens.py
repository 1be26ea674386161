"""Count tokens without a vocabulary."""

# On ordinary prose, OpenAI's o200k gives 0.7 to 1.1 times the count from these.
_ASCII_CHARACTERS_A_TOKEN = 4.2
_TOKENS_A_CJK_CHARACTER = 0.9
_TOKENS_AN_OTHER_CHARACTER = 0.35
# In UTF-8, kana, Han and Hangul start with one of these bytes.
_CJK_LEAD_BYTES = bytes(range(0xE3, 0xEE))


def estimate_tokens(text: str) -> int:
    """About what a usual tokeniser gives for prose. Excerpts, and so cache keys, depend on it."""
    if text.isascii():
        return round(len(text) / _ASCII_CHARACTERS_A_TOKEN)
    data = text.encode()
    ascii_count = len(text.encode("ascii", "ignore"))
    cjk_count = len(data) - len(data.translate(None, _CJK_LEAD_BYTES))
    other_count = len(text) - ascii_count - cjk_count
    return round(
        ascii_count / _ASCII_CHARACTERS_A_TOKEN
        + cjk_count * _TOKENS_A_CJK_CHARACTER
        + other_count * _TOKENS_AN_OTHER_CHARACTER
    )
