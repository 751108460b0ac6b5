"""The parts of Kyoto's annotation guidelines that a program can check. A breach is advice, and blocks nothing."""

from pas_core.guideline.checks import Breach, Guideline
from pas_core.guideline.wording import MEMO_CODES, RULES, MemoCode, Rule

__all__ = ["MEMO_CODES", "RULES", "Breach", "Guideline", "MemoCode", "Rule"]
