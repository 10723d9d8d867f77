from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from asymptotics.numerics.cached import cached_property


def test_two_instances_compute_at_once_and_each_only_once():
    both = Barrier(2, timeout=10)

    class Meeting:
        @cached_property
        def place(self):
            return both.wait()

    meetings = [Meeting(), Meeting()]
    with ThreadPoolExecutor(2) as pool:
        places = list(pool.map(lambda meeting: meeting.place, meetings))
    assert sorted(places) == [0, 1]
    assert [meeting.place for meeting in meetings] == places
