#!/usr/bin/env python3
"""Write prices.tsv from Pydantic's genai-prices table (MIT licence).

    pip install --upgrade genai-prices && shared/models/data/update-prices.py
"""

from datetime import UTC, datetime
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path

from genai_prices.data import providers
from genai_prices.types import ModelPrice, TieredPrices

# By provider, how the ids of the models that we keep begin.
KEPT: dict[str, tuple[str, ...]] = {
    "anthropic": ("claude-",),
    "openai": ("gpt-4.1", "gpt-5", "gpt-6"),
    "google": ("gemini-2.5", "gemini-3", "gemini-4"),
    "openrouter": ("anthropic/", "openai/gpt-5", "openai/gpt-6", "google/gemini-3", "google/gemini-4"),
}
NOT_FOR_CHAT = (":", "-image", "-tts", "-live", "-transcribe", "-healthcare", "-law")

Rate = Decimal | TieredPrices


def at(rate: Rate, input_tokens: int) -> Decimal:
    if isinstance(rate, Decimal):
        return rate
    return next((tier.price for tier in reversed(rate.tiers) if input_tokens > tier.start), rate.base)


def columns(price: ModelPrice) -> list[str] | None:
    """The four rates; then, if long inputs cost more, where that starts and the four higher rates."""
    base, output, read, write = (
        getattr(price, f"{name}_mtok", None) for name in ("input", "output", "cache_read", "cache_write")
    )
    if base is None or output is None:
        return None
    rates: list[Rate] = [base, output, read or base, write or base]

    def listed(input_tokens: int) -> str:
        return ",".join(f"{at(rate, input_tokens).normalize():f}" for rate in rates)

    starts = [tier.start for rate in rates if isinstance(rate, TieredPrices) for tier in rate.tiers]
    return [listed(0), str(min(starts)), listed(max(starts) + 1)] if starts else [listed(0)]


def main() -> None:
    lines = [
        f"# Made by update-prices.py from genai-prices {version('genai-prices')}"
        " (https://github.com/pydantic/genai-prices, MIT licence, Pydantic Services Inc.).",
        "# model, dollars per million tokens (input,output,cache_read,cache_write),"
        " [input tokens above which the next column applies, those rates]",
    ]
    now = datetime.now(UTC)
    for provider in providers:
        for model in provider.models:
            kept = model.id.startswith(KEPT.get(provider.id, ()))
            if kept and not any(mark in model.id for mark in NOT_FOR_CHAT):
                if row := columns(model.get_prices(now)):
                    lines.append("\t".join([model.id, *row]))
    Path(__file__).with_name("prices.tsv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
