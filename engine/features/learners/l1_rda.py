"""ℓ1-regularised dual averaging (Xiao, 2010)."""

from ...arrays import Floats
from ...parameters import Number
from ..settings import FORGETTING, GAMMA, L1
from .dual_averaging import DualAveraging
from .thresholds import soft_threshold

RHO = Number(
    name="rho",
    label="Early sparsity ρ",
    help="Adds γρ/√t to the threshold, which keeps the early, noisy rounds sparse.",
    default=0.0,
    low=0,
    high=1e12,
    span=(0, 0.1),
    advanced=True,
)


class L1RDA(DualAveraging):
    """Soft-threshold ḡ at λ + γρ/√t, then scale it by −√t/γ."""

    name = "l1-rda"
    title = "ℓ1-RDA"
    about = "Averages all gradients, then shrinks each feature towards zero on its own."
    formula = r"w = \operatorname{soft}\left(z,\ <l1> \sqrt{t} / \gamma + <rho>\right)"
    parameters = (GAMMA, L1, RHO, FORGETTING)

    def constrain(self, z: Floats) -> Floats:
        return soft_threshold(z, self.scale * self.settings["l1"] + self.settings["rho"])
