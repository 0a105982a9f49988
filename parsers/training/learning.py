"""Training the network for a given time, on a CPU or a GPU."""

import logging
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from synprofile.parsing.trees import offsets

from .data import UNKNOWN, Data

BATCH_WORDS = 600
RATE = 5e-3
WARM_UP = 100
"""The steps over which the rate rises."""
DECAY = 0.05
FORGET = 0.1
"""The least chance that a word's embedding is hidden, leaving only its spelling. Rare words have more."""
CHECKPOINTS = 6

log = logging.getLogger(__name__)


class Pool:
    """Sentences on the device, grouped by length. Columns are those of `Data`'s rows."""

    def __init__(self, data: Data, name: str, device: torch.device) -> None:
        rows, lengths, weights = (data.arrays[f"{name}/{part}"] for part in ("rows", "lengths", "weights"))
        starts = offsets(lengths)[:-1]
        self.words = int(lengths.sum())
        self.groups, self._totals, self._sizes, shares = [], [], [], []
        for length in np.unique(lengths):
            chosen = lengths == length
            group = rows[:, starts[chosen, None] + np.arange(length)]
            totals = np.cumsum(weights[chosen])
            self.groups.append(torch.from_numpy(group).long().to(device))
            self._totals.append(torch.from_numpy(totals / totals[-1]).to(device))
            self._sizes.append(int(min(len(totals), BATCH_WORDS // (length + 1))))
            shares.append(float(totals[-1]) / max(1, self._sizes[-1]))
        self._chances = np.array(shares) / sum(shares)

    def draw(self, rng: np.random.Generator) -> Tensor:
        """A batch of equally long sentences, each drawn in proportion to its weight."""
        index = rng.choice(len(self.groups), p=self._chances)
        totals = self._totals[index]
        chosen = torch.searchsorted(totals[:-1], torch.rand(self._sizes[index], device=totals.device))
        return self.groups[index][:, chosen]


class Trainer:
    """One language's network and data on one device."""

    def __init__(self, network: nn.Module, data: Data) -> None:
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = network.to(device)
        self.gold = Pool(data, "gold", device)
        self.held_out = {name: Pool(data, name, device) for name in data.held_out}
        self.characters, self.word, counts = (
            torch.from_numpy(data.arrays[name]).long().to(device)
            for name in ("type_characters", "type_word", "word_count")
        )
        self.forgetting = FORGET + 0.5 / (0.5 + counts)

    def train(self, seconds: float, checkpoint: Path) -> None:
        """Train with a rate that falls to nothing as the time runs out."""
        torch.set_flush_denormal(True)
        rng = np.random.default_rng(0)
        learnt = {name: weight for name, weight in self.network.named_parameters() if weight.requires_grad}
        weights = list(learnt.values())
        groups = [
            {"params": [weight for weight in weights if weight.ndim > 1], "weight_decay": DECAY},
            {"params": [weight for weight in weights if weight.ndim == 1], "weight_decay": 0.0},
        ]
        optimiser = torch.optim.AdamW(groups, RATE, betas=(0.9, 0.97), fused=True)
        started, step = time.monotonic(), 0
        for part in range(1, CHECKPOINTS + 1):
            self.network.train()
            while (progress := (time.monotonic() - started) / seconds) < part / CHECKPOINTS:
                step += 1
                for group in optimiser.param_groups:
                    group["lr"] = RATE * min(1, step / WARM_UP) * min(1, (1 - progress) / 0.7)
                optimiser.zero_grad()
                self._loss(self.gold.draw(rng)).backward()
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                optimiser.step()
            torch.save({name: weight.detach().cpu() for name, weight in learnt.items()}, checkpoint)
            log.info("step %d: %s", step, self.report())

    @torch.no_grad()
    def report(self) -> str:
        """Held-out UPOS and LAS, with greedy heads."""
        self.network.eval()
        scores = []
        for name, pool in self.held_out.items():
            right = np.zeros(2)
            for types, tags, heads, relations, *_ in pool.groups:
                tag_scores, head_scores, states = self.network(*self._inputs(types))
                chosen = head_scores.argmax(-1)
                labelled = (chosen == heads) & (
                    self.network.relations(states, chosen).argmax(-1) == relations
                )
                right += [(tag_scores.argmax(-1) == tags).sum().item(), labelled.sum().item()]
            scores.append("{} UPOS {:.1f} LAS {:.1f}".format(name, *(100 * right / pool.words)))
        return "; ".join(scores)

    def _loss(self, batch: Tensor) -> Tensor:
        types, tags, heads, relations, *_ = batch
        tag_scores, head_scores, states = self.network(*self._inputs(types))
        pairs = ((tag_scores, tags), (head_scores, heads), (self.network.relations(states, heads), relations))
        losses = [
            functional.cross_entropy(s.flatten(0, 1), truth.flatten(), reduction="sum") for s, truth in pairs
        ]
        return torch.stack(losses).sum() / BATCH_WORDS

    def _inputs(self, types: Tensor) -> tuple[Tensor, Tensor]:
        """The vocabulary entries and spellings of the sentences, with the root first."""
        types = functional.pad(types, (1, 0))
        words = self.word[types]
        if self.network.training:
            forgotten = torch.rand(words.shape, device=words.device) < self.forgetting[words]
            words = torch.where(forgotten & (types > 0), UNKNOWN, words)
        # Each type is spelt once, among others of about its length.
        distinct, place = types.unique(return_inverse=True)
        lengths, order = (self.characters[distinct] > 0).sum(1).sort()
        parts = zip(self.characters[distinct[order]].chunk(4), lengths.chunk(4), strict=True)
        spelt = torch.cat([self.network.spell(part[:, : sizes[-1]]) for part, sizes in parts])
        return words, functional.embedding(order.argsort()[place], spelt)
