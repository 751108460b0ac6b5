"""Table 2 of Shibata et al. 2016. The paper's figures are on KWDLC test, and ours on dev."""

from benchmarks.accuracy import calibration_error, score
from benchmarks.harness.markdown import table
from benchmarks.papers.study import WITH_PREFERENCES, Study, figures
from pas_core.metrics import PROTOCOLS

COLUMNS = ("case", "zero")
METHODS = ("ouchi2015", "shibata2016", WITH_PREFERENCES, "yoshino2013")
# F1 in the two columns, for each of the first three methods.
PUBLISHED = {
    "ガ": ((87.4, 48.8), (92.2, 54.5), (94.1, 57.7)),
    "ヲ": ((40.2, 0.0), (65.6, 8.5), (75.6, 17.3)),
    "ニ": ((27.6, 10.7), (17.3, 33.2), (30.0, 37.8)),
    "all": ((76.5, 42.1), (86.0, 49.7), (89.3, 53.4)),
}


def main_table(study: Study) -> None:
    results = {method: study.results(study.model(method)) for method in METHODS}
    scores = {method: score(each, PROTOCOLS["2016"]) for method, each in results.items()}
    rows = []
    for case, published in PUBLISHED.items():
        for method, theirs in zip(METHODS, (*published, ("", "")), strict=True):
            ours = [figures(*scores[method].counts(column, None if case == "all" else [case])) for column in COLUMNS]
            rows.append((case, f"`{method}`", *ours[0], theirs[0], *ours[1], theirs[1]))
    table(("Case", "System", *[name for c in COLUMNS for name in (f"{c} P", "R", "F1", "Paper's F1")]), *rows)

    alone = {m: [score(study.results(run), PROTOCOLS["2016"]) for run in study.single_runs(m)] for m in METHODS[1:3]}
    table(
        ("Each run alone", *[f"{column} F1" for column in COLUMNS]),
        *[(f"`{m}`", *[", ".join(f"{run.f1(c):.1f}" for run in runs) for c in COLUMNS]) for m, runs in alone.items()],
    )
    table(
        ("System", "Total F1 under `all`", "Calibration error"),
        *[(f"`{m}`", f"{score(each).f1():.1f}", f"{calibration_error(each):.3f}") for m, each in results.items()],
    )
