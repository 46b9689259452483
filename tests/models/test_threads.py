from concurrent.futures import ThreadPoolExecutor

from mainevent.models import summarize
from mainevent.models.extractive import lexrank
from threadpoolctl import threadpool_info, threadpool_limits

TEXT = "A storm sank six boats. The boats lay in the harbour."


def numpy_threads():
    return min(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")


def test_a_method_runs_on_one_thread_and_leaves_the_users_setting(monkeypatch):
    seen, centrality = [], lexrank.centrality
    monkeypatch.setattr(
        lexrank, "centrality", lambda *given: seen.append(numpy_threads()) or centrality(*given)
    )
    with threadpool_limits(3, "blas"):
        summarize(TEXT, "lexrank")
        assert (seen, numpy_threads()) == ([1], 3)


def test_calls_from_many_threads_leave_the_users_setting():
    before = threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(summarize, [TEXT] * 200, ["lexrank"] * 200))
    assert threadpool_info() == before
