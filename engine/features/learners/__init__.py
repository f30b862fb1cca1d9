"""The feature learners. A new one is a file here and a line in ``LEARNERS``."""

from .adagrad import AdaGrad
from .adam import Adam
from .base import Learner
from .da_gl import DAGL
from .da_iht import DAIHT
from .da_sgl import DASGL
from .graph_sto_iht import GraphStoIHT
from .graphda import GraphDA
from .l1_rda import L1RDA
from .sto_iht import StoIHT

LEARNERS: dict[str, type[Learner]] = {
    learner.name: learner
    for learner in (
        GraphDA,
        DAIHT,
        L1RDA,
        DAGL,
        DASGL,
        AdaGrad,
        Adam,
        StoIHT,
        GraphStoIHT,
    )
}
