"""Exit statuses, which the commands return and the manifest records."""

DONE = 0
UNFINISHED = 1  # or there was no input
WRONG_USAGE = 2
DONE_WITH_PROBLEMS = 3

MOST_REJECTS = 0.05


def too_many_rejects(rejects: int, records: int) -> bool:
    return rejects > MOST_REJECTS * records
