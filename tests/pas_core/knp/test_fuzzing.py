import random
from collections import Counter

from benchmarks.fuzz import damage, outcome
from pas_core.corpus.demo import demo_knp
from pas_core.knp.reader import read_knp


def test_a_damaged_file_is_refused_with_its_line_or_read_faithfully():
    seeds, chance = [document.knp for document in read_knp(demo_knp())], random.Random(0)
    outcomes = Counter(outcome(damage(chance.choice(seeds), seeds, chance)) for _ in range(500))
    assert min(outcomes["read"], outcomes["refused"]) > 50
