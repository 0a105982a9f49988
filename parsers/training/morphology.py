"""Morphological features and relation subtypes, from a small network beside a parser that stays as it is.

It has a word embedding, a character LSTM and one BiLSTM layer of its own. Its units read the parser's and
never feed them, so the parser's tags, heads and relations don't change, and the tuned path can leave it out.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from synprofile.parsing.trees import RELATIONS

from .data import Data
from .learning import BATCH_WORDS, Trainer
from .network import Network

DROPOUT = 1.5
"""As a multiple of the parser's."""
RANK = 48
"""The width of a linear layer before the features' classes, of which there can be hundreds."""


@dataclass(frozen=True)
class Added:
    """How many units each of the parser's layers gains."""

    word: int = 12
    character_hidden: int = 32
    spelling: int = 48
    hidden: int = 32
    scorer: int = 24
    tagger: int = 64


class Morphology(nn.Module):
    """A word's features are one class, so that only combinations that were seen can be given."""

    def __init__(self, base: Network, data: Data) -> None:
        super().__init__()
        self.base = base.requires_grad_(False)
        self.size = size = Added()
        old, states = base.size, 2 * (base.size.hidden + size.hidden)
        self.word_emb = nn.Embedding(len(data.words), size.word)
        self.characters = nn.LSTM(old.character, size.character_hidden, batch_first=True)
        self.from_word = nn.Linear(old.word + size.word, size.spelling, bias=False)
        self.from_spelling = nn.Linear(
            old.character_hidden + size.character_hidden, size.spelling, bias=False
        )
        self.context = nn.LSTM(size.spelling, size.hidden, batch_first=True, bidirectional=True)

        pairs = sorted({pair for feats in data.feats for pair in feats.split("|")})
        self.feats_hidden = nn.Linear(states, size.tagger)
        self.feats_factor = nn.Linear(old.tagger + size.tagger, RANK, bias=False)
        self.feats_output = nn.Linear(RANK, len(data.feats))
        self.pair_output = nn.Linear(RANK, len(pairs), bias=False)
        has_pair = [[pair in feats.split("|") for pair in pairs] for feats in data.feats]
        self.register_buffer("has_pair", torch.tensor(has_pair).float(), persistent=False)

        self.arc_hidden = nn.Linear(states, 2 * size.scorer)
        """For a word as a dependent, then as a head."""
        self.subtype_output = nn.Linear(3 * size.scorer, len(data.deprels) - len(RELATIONS))
        relations = [RELATIONS.index(deprel.partition(":")[0]) for deprel in data.deprels]
        self.register_buffer("relations", torch.tensor(relations), persistent=False)

        self.conventions = nn.Embedding(data.conventions, size.tagger + 2 * size.scorer, padding_idx=0)
        """A bias that takes up a treebank's own habits. The reference's is zero, so it is not exported."""
        with torch.no_grad():
            self.conventions.weight.zero_()
            for layer in (self.word_emb, self.feats_output, self.pair_output):
                layer.weight.mul_(0.1)

    def feats_weight(self) -> Tensor:
        """A class's own weights, plus those that it shares for each pair, such as `Number=Sing`."""
        return self.feats_output.weight + self.has_pair @ self.pair_output.weight

    def spell(self, characters: Tensor) -> Tensor:
        """The parser's vector for each row of characters, followed by this network's."""
        letters, attention, total = self.base.read(characters)
        added = (self.characters(letters)[0] * attention).sum(1)
        spelt = self.from_spelling(self._drop(torch.cat([total, added], 1), 0.5))
        return torch.cat([self.base.parser.trans_char(total), spelt], 1)

    def forward(
        self, words: Tensor, spellings: Tensor, heads: Tensor, relations: Tensor, conventions: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Scores for `Data.feats` and `Data.deprels`, the latter within each word's given relation."""
        spelt, added = spellings.split([self.base.size.spelling, self.size.spelling], -1)
        first, *_, last = self.base.encode(words, spelt.detach())
        embedded = torch.cat([self.base.parser.word_emb(words), self.word_emb(words)], -1)
        context, _ = self.context(self._drop(added + self.from_word(self._drop(embedded)), 0.5))
        feats_bias, arc_bias = self.conventions(conventions[:, :1]).split(
            [self.size.tagger, 2 * self.size.scorer], -1
        )

        hidden = self.feats_hidden(self._drop(torch.cat([first, context], -1))) + feats_bias
        hidden = self._drop(torch.cat([self.base.tag_hidden(first), hidden], -1)[:, 1:].relu(), 0.5)
        feats = functional.linear(self.feats_factor(hidden), self.feats_weight(), self.feats_output.bias)

        hidden = self.arc_hidden(self._drop(torch.cat([last, context], -1))) + arc_bias
        dependents, governors = hidden.relu().chunk(2, -1)
        below, above = (
            dependents[:, 1:],
            governors.gather(1, heads[..., None].expand(-1, -1, self.size.scorer)),
        )
        subtypes = self.subtype_output(torch.cat([below, above, below * above], -1))
        deprels = functional.pad(subtypes, (len(RELATIONS), 0))  # A relation without a subtype scores 0.
        return feats, deprels.masked_fill(self.relations != relations[..., None], -1e4)

    def _drop(self, values: Tensor, share: float = 1.0) -> Tensor:
        return self.base.drop(values, DROPOUT * share)


class MorphologyTrainer(Trainer):
    """Maximises the summed probability of the classes that each word's label allows."""

    def __init__(self, network: Morphology, data: Data) -> None:
        super().__init__(network, data)
        self._allowed = [
            torch.from_numpy(data.arrays[name]).to(self.word.device)
            for name in ("allowed_feats", "allowed_deprels")
        ]

    @torch.no_grad()
    def report(self) -> str:
        """Held-out accuracy on all features of a word, and on subtypes given the right tree."""
        self.network.eval()
        lines = []
        for name, pool in self.held_out.items():
            right = np.zeros(2)
            for batch in pool.groups:
                right += [ok.gather(-1, s.argmax(-1, True)).sum().item() for s, ok in self._scores(batch)]
            lines.append("{} features {:.2f} subtypes {:.2f}".format(name, *(100 * right / pool.words)))
        return "; ".join(lines)

    def _loss(self, batch: Tensor) -> Tensor:
        chances = [(scores.softmax(-1) * allowed).sum(-1) for scores, allowed in self._scores(batch)]
        return -(torch.stack(chances) + 1e-20).log().sum() / BATCH_WORDS  # A rare label may allow no class.

    def _scores(self, batch: Tensor) -> list[tuple[Tensor, Tensor]]:
        types, _, heads, relations, feats, deprels, conventions = batch
        scores = self.network(*self._inputs(types), heads, relations, conventions)
        return [(scores[0], self._allowed[0][feats]), (scores[1], self._allowed[1][deprels])]
