"""What Theorem 6 promises about one run, in numbers and in plain words."""

from dataclasses import dataclass
from typing import Self

from ...data.spec import NodeRun
from ...engine.nodes.guarantee import Certificate, certify, kappa_star


@dataclass(frozen=True)
class BoundSummary:
    """The terms of the bound for a finished relaxation run, as shares of its rounds."""

    kappa: float
    kappa_star: float
    regret: float
    guessing: float
    greedy: bool
    estimated: bool
    certificate: Certificate | None
    comparator: float | None

    @classmethod
    def of(cls, run: NodeRun) -> Self | None:
        """None for a baseline, and for a run that is still being computed."""
        problem, trace = run.problem, run.trace
        if trace.regret_total is None or not run.finished or not trace.rounds:
            return None
        certificate = certify(problem, trace)
        return cls(
            kappa=trace.parameters["kappa"],
            kappa_star=kappa_star(problem, trace),
            regret=trace.regret_total / trace.rounds,
            guessing=1 - 1 / problem.n_classes,
            greedy=trace.parameters["play"] == "greedy",
            estimated=trace.solver == "local",
            certificate=certificate,
            comparator=float(certificate.comparator[-1]) / trace.rounds if certificate else None,
        )

    @property
    def total(self) -> float | None:
        """The bound on expected mistakes that sampled or guarded play has on these labels."""
        return None if self.comparator is None else self.regret + self.comparator

    @property
    def regret_note(self) -> str:
        """What the chart of mistakes shows, and how little its bound may promise."""
        if self.total is None or self.certificate is None:
            return f"The dashed line bounds regret, not mistakes. {self.verdict}"
        charged = f", each miss counted {2 * self.guessing:.2g} times" * bool(self.comparator)
        promise = "better" if self.total < self.guessing else "no better"
        return (
            "Shaded is regret, which the dashed line bounds on average. It is against the "
            f"certificate{charged}, not the unknown optimum. "
            + (
                "Greedy play has no guarantee."
                if self.greedy
                else f"The guarantee is {promise} than guessing."
            )
        )

    @property
    def verdict(self) -> str:
        said = []
        if self.greedy:
            said.append("Greedy play has no guarantee at all.")
        elif self.total is None:
            said.append("No labelling as smooth as κ was found, so nothing is certified.")
        else:
            reason = "As κ ≥ κ*," if self.comparator == 0 else "As κ < κ*, a second term is added:"
            said.append(f"{reason} expected mistakes stay under {self.total:.2f},")
            better = "better" if self.total < self.guessing else "no better"
            said.append(f"which is {better} than guessing ({self.guessing:.2f}).")
        if self.estimated:
            said.append("The local solver only estimates the bound.")
        return " ".join(said)
