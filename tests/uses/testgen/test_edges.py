"""What a search writes when the clock leaves it no time to hunt for mutants."""

import math
import re

import pytest

from purity._project.settings.model import Settings
from purity._scan.scanning import run_scan
from purity._uses.testing.coverage import instrument
from purity._uses.testing.generation.bodies import body_of
from purity._uses.testing.generation.campaign import Campaign, Stage
from purity._uses.testing.generation.searching import Goal, search
from purity._uses.testing.generation.styles import XUNIT
from purity._uses.testing.session import open_session
from purity._uses.testing.spelling import Speller

SOURCE = """
public static class Fees
{
    public static int For(int weight) => weight > 640 ? 9 : 4;
    public static bool TryHalve(int n, out int result) { result = n / 2; return n % 2 == 0; }
}

public class Meter
{
    private int count;
    public void Tick() => count++;
    public int Twice() => count * 2;
}
"""


@pytest.fixture(scope="module")
def probed(sdk, tmp_path_factory):
    (file := tmp_path_factory.mktemp("edges") / "Edges.cs").write_text(SOURCE)
    with open_session(run_scan(file, Settings(jobs=1), None), sdk) as session:
        yield instrument(session)


@pytest.fixture(scope="module", params=[Stage.EXPLORE, Stage.WRITE])
def written(request, probed):
    """Each test on one line. Time is up once the given stage is over."""
    timely = {Stage.EXPLORE, request.param}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Campaign, "_time_left", lambda _, stage: math.inf if stage in timely else -1)
        found = search(probed.session, probed, 0, 2, lambda *_: None, Goal())
    bodies = (body_of(case, XUNIT, found.types, Speller()).lines for case in found.cases)
    return "\n".join(" ".join(line for line, _ in body if line) for body in bodies)


def test_a_boundary_is_tested(written):
    assert "Assert.Equal(4, Fees.For(640));" in written


def test_the_call_under_test_is_not_repeated_as_an_observer(written):
    assert re.search(r"Equal\(\d+, meter.Twice\(\)\)", written)
    assert not re.search(r"result = meter.Twice\(\);.*meter.Twice\(\)", written)


def test_an_out_parameter_called_result_keeps_its_name(written):
    assert re.search(r"var returned = Fees.TryHalve\(.*, out var result\);", written)
