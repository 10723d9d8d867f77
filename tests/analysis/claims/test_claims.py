"""Each rule on curves whose growth is known, so that every outcome is reached."""

import json

import numpy as np
import pandas as pd
import pytest

from analysis.claims import judge, judge_curve
from analysis.claims.growth.rules import at_most_log, diverges, grows_like_log
from analysis.verdicts import Evidence, Verdict

MEANS = {
    "constant": lambda n: 2.0 + 0 * n,
    "large constant": lambda n: 30.0 + 0 * n,
    "levelling off": lambda n: 4 - 20 / n,
    "loglog": lambda n: 1 + np.log(np.log(n)),
    "steep loglog": lambda n: 9 * np.log(np.log(n)),
    "log": np.log,
    "steep log": lambda n: 40 * np.log(n),
    "log squared": lambda n: np.log(n) ** 2,
    "slow power": lambda n: 10 * n**0.1,
    "power": np.sqrt,
}


def curve(growth, exact=True, replicates=2000):
    n = np.repeat(10 ** np.arange(1, 7), replicates)
    value = MEANS[growth](n) + np.random.default_rng(5).gumbel(size=n.size)
    return pd.DataFrame({"n": n, "value": value, "exact": exact})


@pytest.mark.parametrize(
    ("rule", "growth", "outcome"),
    [
        (diverges, "constant", "contradicted"),
        (diverges, "levelling off", "inconclusive"),
        (diverges, "loglog", "supported"),
        (diverges, "log", "supported"),
        (grows_like_log, "large constant", "contradicted"),
        (grows_like_log, "loglog", "inconclusive"),
        (grows_like_log, "steep loglog", "contradicted"),
        (grows_like_log, "log", "supported"),
        (grows_like_log, "power", "supported"),
        (at_most_log, "constant", "supported"),
        (at_most_log, "loglog", "supported"),
        (at_most_log, "log", "supported"),
        (at_most_log, "steep log", "supported"),
        (at_most_log, "log squared", "inconclusive"),
        (at_most_log, "slow power", "inconclusive"),
        (at_most_log, "power", "contradicted"),
    ],
)
def test_outcomes(rule, growth, outcome):
    assert rule("case", curve(growth)).outcome == outcome


@pytest.mark.parametrize("rule", [diverges, grows_like_log])
def test_a_lower_bound_can_support_growth_but_not_contradict_it(rule):
    assert rule("case", curve("log", exact=False)).outcome == "supported"
    assert rule("case", curve("constant", exact=False)).outcome == "inconclusive"


def test_theorem_5_rests_on_the_upper_bound_never_on_the_search():
    search = curve("log", exact=False)
    assert at_most_log("case", search).outcome == "inconclusive"
    assert at_most_log("case", search.assign(upper=2 * search["value"] + 9)).outcome == "supported"
    assert at_most_log("case", search.assign(upper=curve("power")["value"])).outcome == "inconclusive"
    assert at_most_log("case", curve("power", exact=False)).outcome == "contradicted"
    assert "exceeds" in at_most_log("case", search.assign(upper=search["value"] - 1)).finding


@pytest.mark.parametrize("rule", [diverges, grows_like_log, at_most_log])
def test_failures_and_thin_data_give_no_verdict(rule):
    table = curve("steep log", replicates=100)
    assert rule("case", table).outcome == "supported"
    assert rule("case", table[table["n"] <= 1000]).outcome == "inconclusive"
    assert rule("case", curve("log", replicates=5)).outcome == "inconclusive"
    table.loc[595:, "value"] = np.nan
    found = rule("case", table)
    assert (found.outcome, found.replicates, found.failures) == ("inconclusive", 600, 5)


@pytest.mark.parametrize(
    ("cases", "controls", "outcome"),
    [
        (["supported", "supported"], ["contradicted", "inconclusive"], "supported"),
        (["supported", "inconclusive"], ["contradicted"], "inconclusive"),
        (["supported", "contradicted"], ["contradicted"], "contradicted"),
        (["supported"], ["supported"], "inconclusive"),
        (["supported"], [], "inconclusive"),
        ([], [], "inconclusive"),
    ],
)
def test_cases_and_controls_add_up(cases, controls, outcome):
    evidence = (tuple(Evidence("case", o, "", 1, 0) for o in group) for group in (cases, controls))
    verdict = Verdict("claim", "title", "statement", "rule", *evidence)
    assert verdict.verdict == outcome
    stored = json.loads(json.dumps(verdict.to_json()))
    assert (stored["verdict"], len(stored["evidence"])) == (outcome, len(cases))


def supported(subject, **fields):
    return Evidence(subject, "supported", "", 100, 0, **fields)


REJECTED = Evidence("control", "inconclusive", "", 100, 0)


@pytest.mark.parametrize(
    "control",
    [
        diverges("all failed", curve("constant").assign(value=np.nan)),
        diverges("too short", curve("constant", replicates=5)),
        at_most_log("a lower bound", curve("log squared", exact=False)),
        Evidence("failed, from elsewhere", "inconclusive", "", 100, 100),
    ],
    ids=lambda control: control.subject,
)
def test_a_control_that_could_not_be_judged_blocks_support(control):
    verdict = Verdict("claim", "", "", "", (supported("case"),), (REJECTED, control))
    assert verdict.verdict == "inconclusive" and "1 of 2 controls are rejected" in verdict.summary


def test_a_control_whose_study_is_missing_blocks_support():
    studies = ("interval", "bell", "network", "network-true-unit")
    (verdict,) = judge({name: curve("log").assign(model="interval", true_units=0) for name in studies})
    assert [case.subject for case in verdict.rests_on] == ["Interval scan"] * 4
    assert (verdict.claim, verdict.verdict, verdict.rejected_controls) == ("theorem-4", "inconclusive", ())


@pytest.mark.parametrize(
    ("further", "refutable", "outcome"),
    [
        ("inconclusive", True, "supported"),
        ("contradicted", True, "contradicted"),
        ("contradicted", False, "inconclusive"),
    ],
)
def test_a_further_case_need_not_pass_but_must_not_contradict(further, refutable, outcome):
    cases = supported("needed"), Evidence("further", further, "", 100, 0, required=False)
    verdict = Verdict("claim", "", "", "", cases, (REJECTED,), refutable=refutable)
    assert (verdict.verdict, verdict.to_json()["rests_on"]) == (outcome, ["needed"])


def test_anyones_curve_can_be_judged():
    mine = curve("log")[["n", "value"]]
    found = judge_curve("theorem-5", mine)
    assert found.verdict == "supported" and found.numbers["power_low"] < 1 < found.numbers["power_high"]
    assert "lower bounds" in judge_curve("theorem-5", mine.assign(exact=False)).finding
    assert judge_curve("hartigan", mine).verdict == "contradicted"
    with pytest.raises(ValueError, match=r"'theorem-3'.*not 'section-5'"):
        judge_curve("section-5", mine)
    with pytest.raises(ValueError, match="mixes several values of 'hidden'"):
        judge_curve("theorem-4", pd.concat([mine.assign(hidden=1), mine.assign(hidden=2)]))
