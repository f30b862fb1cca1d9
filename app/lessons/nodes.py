"""Tours of node prediction."""

from collections.abc import Iterator

import numpy as np

from ...data.spec import NodeRun, Spec
from ...data.titles import number
from ..nodes.bound import BoundSummary
from ..shell.state import PageState
from .tour import Caption, Tour


def _bound(run: NodeRun) -> BoundSummary:
    bound = BoundSummary.of(run)
    assert bound is not None
    return bound


def _digits(run: NodeRun) -> Iterator[Caption]:
    trace, classes = run.trace, run.problem.classes
    wrong, n = trace.mistakes, trace.rounds
    yield Caption(
        0,
        f"Each dot is one of {n:,} handwritten digits, joined to those that look like it. The "
        "learner sees only these links. Press Play: it pauses at each caption.",
    )
    yield Caption(
        30,
        f"It guesses, is told the truth, and spreads that along the links. {wrong[:30].sum()} of "
        "the first 30 guesses are wrong. Pale marks show what it would now say of the rest.",
    )
    yield Caption(
        200,
        f"With {200 / n:.0%} of the labels seen, the clusters have taken their colours: "
        f"{(~wrong[100:200]).sum()} of the last 100 guesses were right.",
        wrong[100:200].mean() < 0.15,
    )
    row = 600 + int(wrong[600:].argmax())
    yield Caption(
        row + 1,
        f"A late mistake: this {classes[trace.label[row]]} was taken for a "
        f"{classes[trace.prediction[row]]}. “Why this prediction?”, below, shows who misled it.",
        wrong[row],
    )
    bound = _bound(run)
    yield Caption(
        n,
        f"In all, {wrong.sum()} mistakes, or {wrong.mean():.1%}. Theory promised at most "
        f"{bound.regret:.0%} on average: true, but far from tight.",
        bound.comparator == 0 and wrong.mean() < bound.regret / 2,
    )


def _kappa(*runs: NodeRun) -> Iterator[Caption]:
    small, right, large = map(_bound, runs)
    expected = [1 - run.trace.q_true.mean() for run in runs]
    n = runs[0].trace.rounds
    yield Caption(
        0,
        f"κ says how rough a labelling the learner must compete with. The truth here has "
        f"κ* = {number(right.kappa_star)}. Three learners get the same nodes: κ far below, at, "
        "and far above κ*.",
        small.kappa < right.kappa == right.kappa_star < large.kappa,
    )
    yield Caption(
        n // 6,
        f"A small κ spreads each label too far and blurs the classes: "
        f"{runs[0].trace.mistakes[: n // 6].sum()} mistakes so far, against "
        f"{runs[1].trace.mistakes[: n // 6].sum()} at κ*.",
        runs[0].trace.mistakes[: n // 6].sum() > runs[1].trace.mistakes[: n // 6].sum(),
    )
    yield Caption(
        n // 2,
        f"A large κ makes the learner hedge, and its regret bound grows: {small.regret:.2f}, "
        f"{right.regret:.2f} and {large.regret:.2f}. Above 1, a bound says nothing.",
        small.regret < right.regret < 1 < large.regret and expected[2] > expected[1],
    )
    yield Caption(
        n,
        f"Sampling from q expects errors of {expected[0]:.2f}, {expected[1]:.2f} and "
        f"{expected[2]:.2f}. Of the three, κ* does best, but nobody knows it before the labels.",
        np.argmin(expected) == 1,
    )


def _crossing(run: NodeRun) -> Iterator[Caption]:
    bound, n = _bound(run), run.trace.rounds
    made = np.cumsum(run.trace.mistakes) / n
    yield Caption(
        0,
        f"The paper's own algorithm, with a small κ of {number(bound.kappa)}. The level line is "
        f"√(2·trace M)/n = {bound.regret:.2f}. Will the mistakes stay under it?",
    )
    yield Caption(
        int((made > bound.regret).argmax()) + 1,
        "They cross it here, and nothing is broken. The line bounds regret: the mistakes beyond "
        "those of the best labelling as smooth as κ.",
        made[-1] > bound.regret,
    )
    differences = bound.certificate.differences if bound.certificate else 0
    yield Caption(
        n // 2,
        f"The truth has κ* = {number(bound.kappa_star)}, far rougher than κ. The nearest smooth "
        f"labelling that we found gets {differences:,} nodes wrong. “Smooth labelling” shows it.",
        bound.kappa_star > 10 * bound.kappa and differences > 0,
    )
    total = bound.total or 0
    yield Caption(
        n,
        f"With that term added, the guarantee is {total:.2f} and the run ends at {made[-1]:.2f}. "
        f"The theorem holds, but promises less than guessing ({bound.guessing:.2f}).",
        made[-1] < total and total > bound.guessing,
    )


def _adversary(guarded: NodeRun, greedy: NodeRun) -> Iterator[Caption]:
    n, total = guarded.trace.rounds, _bound(guarded).total or 0
    yield Caption(
        0,
        "No true picture this time. An adversary sees how each learner will bet, and reveals the "
        "class that it is least likely to name.",
    )
    yield Caption(
        200,
        f"The greedy learner always names its best class, so it is easy to beat: "
        f"{greedy.trace.mistakes[:200].sum()} mistakes in 200 rounds.",
        greedy.trace.mistakes[:200].mean() > 0.95,
    )
    yield Caption(
        n // 2,
        "The guarded learner is greedy only while its guarantee has a mistake to spare. "
        "Then it hedges: "
        f"{guarded.trace.mistakes[: n // 2].sum()} mistakes, against "
        f"{greedy.trace.mistakes[: n // 2].sum()}.",
        guarded.trace.slack is not None and guarded.trace.slack.min() >= -1e-9,
    )
    expected = guarded.summary()["played_error"]
    yield Caption(
        n,
        f"Nobody can beat a coin here. The guarded learner expects an error of {expected:.2f}, "
        f"within its guarantee of {total:.2f}. "
        f"The greedy one errs {greedy.trace.mistakes.mean():.2f}, past the "
        f"{_bound(greedy).total:.2f} that the theorem would allow on its labels.",
        expected <= total and greedy.trace.mistakes.mean() > (_bound(greedy).total or 1),
    )


TOURS = (
    Tour(
        name="digits",
        title="Watch digits get learned",
        about="From nothing but links between look-alikes, a few labels colour a whole graph.",
        setup=PageState(Spec("digits"), view="beliefs"),
        tell=_digits,
    ),
    Tour(
        name="kappa",
        title="What κ trades off",
        about="Three learners on one stream: too smooth, just right, and too cautious.",
        setup=PageState(
            Spec("digits", kappa=18),
            rivals=tuple({"method": "relaxation", "kappa": kappa} for kappa in (1094.0, 18000.0)),
        ),
        tell=_kappa,
    ),
    Tour(
        name="crossing",
        title="Why the curve can cross the bound",
        about="The famous line bounds regret, not mistakes. See what the theorem really promises.",
        setup=PageState(Spec("digits", kappa=18, play="sample")),
        tell=_crossing,
    ),
    Tour(
        name="adversary",
        title="An adversary against a greedy and a guarded learner",
        about="With the labels chosen to hurt, one keeps the guarantee and the other loses it.",
        setup=PageState(
            Spec("disc", kappa=16, adversary=True),
            rivals=({"method": "relaxation", "kappa": 16.0, "play": "greedy"},),
        ),
        tell=_adversary,
    ),
)
