"""The line that says what a node run is about."""

from collections.abc import Sequence

from ...data.spec import NodeRun


def node_game(runs: Sequence[NodeRun]) -> str:
    """
    >>> from roundwise.data import Spec
    >>> node_game([Spec("tiny").run()])
    "Each round, the learner guesses one node's class from the graph alone, then is told the truth."
    """
    nouns, settings = runs[0].spec.dataset.nouns, runs[0].trace.parameters
    told = "is told the truth"
    if settings["adversary"]:
        told = "an adversary picks the answer that it least expects"
    elif settings["noise"]:
        told = f"is told an answer that is false {100 * settings['noise']:.3g}% of the time"
    who = "the learner" if len(runs) == 1 else "each learner"
    asked = f"one {nouns.example or 'node'}'s {nouns.label}"
    return f"Each round, {who} guesses {asked} from the graph alone, then {told}."
