"""NCF and the two-tower network in torch. Only a worker process may import this."""

import numpy as np
import torch
from torch import nn

from engine.recommenders.models.neural.job import Facts, Job, Weights
from engine.recommenders.models.neural.training import train

STARTING_SPREAD = 0.05


class Tower(nn.Module):
    """One side's embedding. With facts, a dense layer over the embedding and those facts."""

    def __init__(self, count: int, facts: Facts | None, job: Job) -> None:
        super().__init__()
        self.embedding = nn.Embedding(count, job.options.embedding)
        nn.init.normal_(self.embedding.weight, std=STARTING_SPREAD)
        self.width, self.dense = job.options.embedding, nn.Sequential()
        if facts:
            layer = nn.Linear(self.width + facts.of_all.shape[1], job.options.hidden)
            nn.init.zeros_(layer.bias)
            with torch.no_grad():  # it starts by passing the embedding on
                layer.weight *= 0.3
                layer.weight[:, : self.width] = torch.eye(job.options.hidden, self.width)
            self.dense = nn.Sequential(layer, nn.Tanh())
            self.width = job.options.hidden

    def forward(self, numbers: torch.Tensor, facts: torch.Tensor) -> torch.Tensor:
        return self.dense(torch.cat([self.embedding(numbers), facts], dim=1))


class Network(nn.Module):
    """Two towers, joined by a hidden layer and by their element-wise product. Without facts this is NCF."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.guest = Tower(job.n_users + 1, job.guest_facts, job)
        self.venue = Tower(job.n_venues + 1, job.venue_facts, job)
        self.hidden = nn.Linear(2 * self.guest.width, job.options.hidden)
        self.dropout = nn.Dropout(job.options.dropout)
        self.output = nn.Linear(job.options.hidden + self.guest.width, 1)
        nn.init.zeros_(self.output.bias)
        with (
            torch.no_grad()
        ):  # the products count in full from the start, or the embeddings would decay before they grew
            self.output.weight[0, : job.options.hidden] *= 0.1
            self.output.weight[0, job.options.hidden :] = 1

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        """The guests' numbers and facts, then the venues'."""
        guest, venue = self.guest(*inputs[:2]), self.venue(*inputs[2:])
        hidden = self.dropout(self.hidden(torch.cat([guest, venue], dim=1)).relu())
        return self.output(torch.cat([hidden, guest * venue], dim=1)).squeeze(1)


def fit(job: Job) -> Weights:
    torch.manual_seed(job.seed)
    network = Network(job)
    guest_facts = job.guest_facts or _no_facts(len(job.users), job.n_users)
    venue_facts = job.venue_facts or _no_facts(len(job.venues), job.n_venues)
    inputs = [job.users, guest_facts.of_visits, job.venues, venue_facts.of_visits]
    best = train(network, inputs, job.targets, job.checked, job.options, seed=job.seed)
    network.load_state_dict({name: torch.from_numpy(values) for name, values in best.items()})
    towers = []
    with torch.no_grad():
        for tower, met, facts in ((network.guest, job.users, guest_facts), (network.venue, job.venues, venue_facts)):
            table = tower.embedding.weight
            strangers = torch.from_numpy(np.bincount(met, minlength=len(table)) == 0)
            table[strangers] = table[~strangers].mean(dim=0)
            towers.append(tower(torch.arange(len(table)), torch.tensor(facts.of_all)).numpy())
    return Weights(
        guests=towers[0],
        venues=towers[1],
        hidden=best["hidden.weight"].T,
        hidden_bias=best["hidden.bias"],
        output=best["output.weight"][0],
        output_bias=float(best["output.bias"][0]),
    )


def _no_facts(n_visits: int, count: int) -> Facts:
    return Facts(np.zeros((n_visits, 0), np.float32), np.zeros((count + 1, 0), np.float32))
