from benchmarks.faults import FAULTS, has_faults


def test_a_failed_job_makes_the_benchmark_fail():
    clean_result = {**dict.fromkeys(FAULTS, 0), "kills": 100, "retried_jobs": 7, "failed_jobs": 0}
    assert not has_faults({"sqlite": clean_result})
    assert has_faults({"sqlite": clean_result, "postgresql": {**clean_result, "failed_jobs": 1}})
