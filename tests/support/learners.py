"""Learners as someone outside the package writes them. Tests also load this file by its path."""

import numpy as np

from roundwise.engine import Choice, Number, Switch


class Neighbours:
    """Counts the classes of a node's revealed neighbours."""

    formula = r"\psi = <prior> + \sum_{s \sim u} e_{y_s}"
    parameters = (
        Number(name="prior", label="Prior count", default=0.5, low=0.01, high=100, log=True),
        Choice(name="ties", options=["plain", "squared"], default="plain", advanced=True),
        Switch(name="lazy", default=False, advanced=True),
    )

    def __init__(self, graph, n_classes, prior, ties, lazy):
        self.graph, self.power, self.lazy = graph, 2 if ties == "squared" else 1, lazy
        self.counts = np.full((graph.n_nodes, n_classes), prior)
        self.seen = 0

    def predict_proba_one(self, node):
        counts = self.counts[node] ** self.power
        return counts / counts.sum()

    def learn_one(self, node, label):
        self.seen += 1
        self.counts[self.graph.neighbours(node), label] += 0.5 if self.lazy else 1

    def beliefs(self):
        return self.counts

    def explain_one(self, node):
        return f"<b>{self.counts[node].max():g}</b> votes"

    def diagnostics(self):
        return {"seen": self.seen}

    def mistake_bound(self):
        return self.graph.n_nodes / 2


class LastLabel:
    def __init__(self, graph, n_classes):
        self.last = None

    def predict_one(self, node):
        return self.last

    def learn_one(self, node, label):
        print("learning")
        self.last = label


class Perceptron:
    parameters = (Number(name="rate", default=1.0, low=0.01, high=10, log=True),)

    def __init__(self, graph, rate):
        self.weights, self.rate = np.zeros(graph.n_nodes), rate

    def predict_one(self, x):
        return 1 if x @ self.weights > 0 else -1

    def learn_one(self, x, y):
        if self.predict_one(x) != y:
            self.weights += self.rate * y * x


class Nearest:
    """The class of the nearest sample so far. It has no weights."""

    def __init__(self, graph):
        self.x, self.y = [], []

    def predict_proba_one(self, x):
        if self.x:
            nearest = np.linalg.norm(np.array(self.x) - x, axis=1).argmin()
            return {self.y[nearest]: 1.0}
        return {}

    def learn_one(self, x, y):
        self.x.append(x)
        self.y.append(y)


class Fragile(LastLabel):
    def __init__(self, graph, n_classes):
        self.last, self.seen = 0, 0

    def learn_one(self, node, label):
        self.seen += 1
        if self.seen == 5:
            raise RuntimeError("out of ideas")
