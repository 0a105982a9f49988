"""Training a large teacher on the treebanks, then a small student on the treebanks and the teacher."""

import logging
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from synprofile.parsing.trees import TAGS, offsets

from .data import ROOT, UNKNOWN, Data
from .network import Network

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Lesson:
    seconds: float
    dropout: float
    rate: float
    decay: float
    swap: float
    """The chance that a treebank word gives way to another with its tag."""
    forget: float
    """The least chance that a word's embedding is hidden, leaving only its spelling."""
    batch_words: int = 4000


class Pool:
    """Sentences on the device, grouped by length. Columns are type, tag, head and relation."""

    def __init__(self, data: Data, name: str, device: torch.device) -> None:
        rows, lengths, weights = (data.arrays[f"{name}/{part}"] for part in ("rows", "lengths", "weights"))
        starts = offsets(lengths)[:-1]
        self.groups, self._totals, words = [], [], []
        for length in np.unique(lengths):
            chosen = lengths == length
            group = rows[:, starts[chosen, None] + np.arange(length)]
            self.groups.append(torch.from_numpy(group).long().to(device))
            self._totals.append(
                torch.from_numpy(np.cumsum(weights[chosen] / weights[chosen].sum())).to(device)
            )
            words.append(weights[chosen].sum() * length)
        self._words = np.array(words, np.float64)
        self.words = int(lengths.sum())

    def draw(self, words: int, rng: np.random.Generator) -> Tensor:
        """A batch of about that many words, or of fewer where a length is rare."""
        sizes = np.array(
            [min(group.shape[1], max(1, words // (group.shape[2] + 1))) for group in self.groups]
        )
        chances = self._words / (sizes * [group.shape[2] for group in self.groups])
        index = rng.choice(len(self.groups), p=chances / chances.sum())
        totals = self._totals[index]
        chosen = torch.searchsorted(totals[:-1], torch.rand(sizes[index], device=totals.device))
        return self.groups[index][:, chosen]


class School:
    """One language's data on one device."""

    def __init__(self, data: Data, device: torch.device) -> None:
        self.device = device
        self.gold, self.raw = Pool(data, "gold", device), Pool(data, "raw", device)
        self.held_out = {name: Pool(data, name, device) for name in data.held_out}
        self.characters, self.word, counts = (
            torch.from_numpy(data.arrays[name]).long().to(device)
            for name in ("type_characters", "type_word", "word_count")
        )
        self.rarity = 0.5 / (0.5 + counts)
        self.in_treebanks = counts > 0
        self.in_treebanks[ROOT] = True
        types, tags = data.arrays["gold/rows"][:2]
        self.by_tag = torch.from_numpy(types[np.argsort(tags)]).long().to(device)
        self.tag_starts = torch.from_numpy(offsets(np.bincount(tags, minlength=len(TAGS)))).to(device)
        self.is_open = torch.tensor(
            [tag in ("ADJ", "NOUN", "NUM", "PROPN", "VERB") for tag in TAGS], device=device
        )

    def teach(
        self, network: Network, lesson: Lesson, teacher: Network | None = None, keep: Path | None = None
    ) -> None:
        """Train for the lesson's time, with a rate that falls to nothing at its end. Checkpoints go to `keep`."""
        rng = np.random.default_rng(0)
        weights = [weight for weight in network.to(self.device).parameters() if weight.requires_grad]
        groups = [
            {"params": [weight for weight in weights if weight.ndim > 1], "weight_decay": lesson.decay},
            {"params": [weight for weight in weights if weight.ndim == 1], "weight_decay": 0.0},
        ]
        optimiser = torch.optim.AdamW(groups, lesson.rate, betas=(0.9, 0.97), fused=True)
        network.dropout = lesson.dropout
        raw_share = min(0.5, self.raw.words / self.gold.words) if teacher else 0.0
        started, step, reports = time.monotonic(), 0, 1
        while (progress := (time.monotonic() - started) / lesson.seconds) < 1:
            step += 1
            for group in optimiser.param_groups:
                group["lr"] = lesson.rate * min(1, step / 100) * min(1, (1 - progress) / 0.7)
            labelled = rng.random() >= raw_share
            batch = (self.gold if labelled else self.raw).draw(lesson.batch_words, rng)
            optimiser.zero_grad()
            (self._loss(network.train(), teacher, batch, labelled, lesson) / lesson.batch_words).backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            if progress > reports / 6:
                reports += 1
                log.info("step %d: %s", step, self.report(network, teacher is None))
                if keep:
                    torch.save(network.state_dict(), keep)
        log.info("done in %d steps: %s", step, self.report(network, teacher is None))

    @torch.no_grad()
    def report(self, network: Network, is_teacher: bool) -> str:
        """Held-out UPOS and LAS, with greedy heads."""
        scores = []
        for name, pool in self.held_out.items():
            right = torch.zeros(2, device=self.device)
            for types, tags, heads, relations in pool.groups:
                tag_scores, head_scores, states = self._run(network.eval(), types, is_teacher)
                chosen = head_scores.argmax(-1)
                attached = (chosen == heads) & (network.relations(states, chosen).argmax(-1) == relations)
                right += torch.stack([(tag_scores.argmax(-1) == tags).sum(), attached.sum()])
            scores.append("{} UPOS {:.1f} LAS {:.1f}".format(name, *(100 * right / pool.words).tolist()))
        return "; ".join(scores)

    def _loss(
        self, network: Network, teacher: Network | None, batch: Tensor, labelled: bool, lesson: Lesson
    ) -> Tensor:
        types, tags, heads, relations = batch
        if labelled:
            first, last = self.tag_starts[tags], self.tag_starts[tags + 1]
            others = self.by_tag[first + (self._chance(types) * 0.999999 * (last - first)).long()]
            types = torch.where((self._chance(types) < lesson.swap) & self.is_open[tags], others, types)
        if teacher:
            with torch.no_grad():
                tag_scores, head_scores, states = self._run(teacher.eval(), types, True)
                heads = heads if labelled else head_scores.argmax(-1)
                taught = [tag_scores, head_scores, teacher.relations(states, heads)]
        tag_scores, head_scores, states = self._run(network, types, teacher is None, lesson.forget)
        outputs = (tag_scores, head_scores, network.relations(states, heads))
        loss = torch.zeros((), device=self.device)
        for index, (scores, truth) in enumerate(zip(outputs, (tags, heads, relations), strict=True)):
            target = functional.one_hot(truth, scores.shape[-1]).float()
            if teacher:
                target = torch.lerp(taught[index].softmax(-1), target, 0.3 if labelled else 0.0)
            loss = loss - (target * scores.log_softmax(-1)).sum()
        return loss

    def _run(
        self, network: Network, types: Tensor, is_teacher: bool, forget: float = 0.0
    ) -> tuple[Tensor, Tensor, Tensor]:
        types = functional.pad(types, (1, 0))
        words = self.word[types]
        if is_teacher:  # It has learnt no embedding for the words that only the unlabelled text has.
            words = torch.where(self.in_treebanks[words], words, UNKNOWN)
        if forget:
            chance = forget + self.rarity[words] * (1.0 if is_teacher else 0.3)
            words = torch.where((self._chance(words) < chance) & (types > 0), UNKNOWN, words)
        if self.device.type == "cpu":
            distinct, place = types.unique(return_inverse=True)
            lengths, order = (self.characters[distinct] > 0).sum(1).sort()
            parts = zip(self.characters[distinct[order]].chunk(4), lengths.chunk(4), strict=True)
            spelt = torch.cat([network.spell(part[:, : sizes[-1]]) for part, sizes in parts])
            return network(words, functional.embedding(order.argsort()[place], spelt))
        # On a GPU, waiting for the distinct types takes longer than spelling every word.
        return network(words, network.spell(self.characters[types.flatten()]).unflatten(0, types.shape))

    def _chance(self, like: Tensor) -> Tensor:
        return torch.rand(like.shape, device=self.device)
