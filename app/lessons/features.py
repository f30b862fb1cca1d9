"""Tours of feature learning."""

from collections.abc import Iterator

from ...data.spec import FeatureRun, Spec
from ...engine.features.enrichment import enrichment
from ..shell.state import PageState
from .tour import Caption, Tour


def _at(run: FeatureRun, curve: str, round_number: int) -> float:
    return float(run.trace.curves[curve][round_number - 1])


def _true_size(run: FeatureRun, round_number: int = 0) -> int:
    truth = run.problem.phase_at(round_number).truth
    return 0 if truth is None else len(truth)


def _found(run: FeatureRun, round_number: int) -> int:
    return round(_at(run, "support_recall", round_number) * _true_size(run, round_number))


def _shape(graphda: FeatureRun, plain: FeatureRun) -> Iterator[Caption]:
    size, n = _true_size(graphda), graphda.trace.rounds
    yield Caption(
        0,
        f"Each sample is a square of noise. In half of them, the {size} outlined pixels are a "
        "little brighter. Both learners average their gradients; only GraphDA knows the grid.",
    )
    yield Caption(
        25,
        f"After 25 samples both are mostly chasing noise: they hold {_found(graphda, 25)} and "
        f"{_found(plain, 25)} of the {size} true pixels.",
        max(_found(graphda, 25), _found(plain, 25)) < size / 2,
    )
    yield Caption(
        n // 2,
        f"GraphDA must keep its pixels connected, so it cannot chase lone specks. It has "
        f"{_found(graphda, n // 2)} true pixels; DA-IHT has {_found(plain, n // 2)}.",
        _found(graphda, n // 2) > _found(plain, n // 2),
    )
    accuracies = [_at(run, "test_accuracy", n) for run in (graphda, plain)]
    yield Caption(
        n,
        f"The shape is out: support F1 {_at(graphda, 'support_f1', n):.2f} against "
        f"{_at(plain, 'support_f1', n):.2f}, and test accuracy {accuracies[0]:.0%} against "
        f"{accuracies[1]:.0%}. This is one seed; “Compare”, below, repeats it.",
        _at(graphda, "support_f1", n) > 0.8,
    )


def _pathway(run: FeatureRun) -> Iterator[Caption]:
    problem, n = run.problem, run.trace.rounds
    size, genes = _true_size(run), problem.graph.n_nodes
    yield Caption(
        0,
        f"{genes:,} genes, joined where their proteins interact. The patients are simulated: in "
        f"the cases, the {size} ringed genes of the endometrial cancer pathway are raised.",
    )
    yield Caption(
        40,
        f"Forty patients are too few for {genes:,} genes. The connected set that GraphDA has "
        f"picked holds only {_found(run, 40)} of the {size}.",
        _found(run, 40) < size / 2,
    )
    yield Caption(
        n * 2 // 3,
        f"The average gradient sharpens, and links pull in a gene's neighbours: "
        f"{_found(run, n * 2 // 3)} found.",
        _found(run, n * 2 // 3) > _found(run, 40),
    )
    best = enrichment(run.trace.support, problem.groups, genes)[0]
    yield Caption(
        n,
        f"{_found(run, n)} of {size} found, with test accuracy {_at(run, 'test_accuracy', n):.0%}. "
        f"Of {len(problem.groups)} pathways, the support points most strongly to {best.name}.",
        "hsa05213" in best.name,
    )


def _moving(forgetful: FeatureRun, stubborn: FeatureRun) -> Iterator[Caption]:
    move, n = forgetful.problem.phases[1].start, forgetful.trace.rounds
    memory = round(1 / forgetful.trace.parameters["forgetting"])
    yield Caption(
        0,
        f"GraphDA twice. One remembers about its last {memory} gradients, the other all of them.",
    )
    before = [_at(run, "support_f1", move) for run in (forgetful, stubborn)]
    yield Caption(
        move,
        f"Both have the shape, with support F1 {before[0]:.2f} and {before[1]:.2f}. Now it moves.",
        min(before) > 0.7,
    )
    later = move + (n - move) // 3
    after = [_at(run, "support_f1", later) for run in (forgetful, stubborn)]
    yield Caption(
        later,
        f"The one that forgets has followed (F1 {after[0]:.2f}). The other is held back by its "
        f"old average (F1 {after[1]:.2f}).",
        after[0] > 0.7 and after[1] < 0.3,
    )
    delays = [
        int((run.trace.curves["support_f1"][move:] > 0.5).argmax()) + 1
        for run in (forgetful, stubborn)
    ]
    yield Caption(
        n,
        f"The plain average gets there in the end, but needed {delays[1]} rounds to find half of "
        f"the new shape. With forgetting it took {delays[0]}.",
        delays[1] > 2 * delays[0] and _at(stubborn, "support_f1", n) > 0.5,
    )


TOURS = (
    Tour(
        name="shape",
        title="A shape emerges from noise",
        about="GraphDA beside DA-IHT: the same gradients, with and without the graph.",
        setup=PageState(Spec("grid-26"), rivals=({"method": "da-iht"},)),
        tell=_shape,
    ),
    Tour(
        name="pathway",
        title="Finding a cancer pathway",
        about="Pick one pathway out of a real gene graph, from simulated patients.",
        setup=PageState(Spec("kegg")),
        tell=_pathway,
    ),
    Tour(
        name="moving",
        title="A shape that moves",
        about="The poster's open question: a dual average keeps up only if it forgets.",
        setup=PageState(
            Spec("grid-26", move=True, signal=0.5, rounds=600, forgetting=0.01),
            rivals=({"method": "graphda"},),
        ),
        tell=_moving,
    ),
)
