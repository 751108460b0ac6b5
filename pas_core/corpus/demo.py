"""Twenty short documents for a first look at the app. A model wrote and labelled them, and their headers say so."""

from pathlib import Path

DEMO = Path(__file__).with_suffix(".knp")


def demo_knp() -> str:
    return DEMO.read_text(encoding="utf-8")
