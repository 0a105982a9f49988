"""Stanza's graph parser with a tagger on its first layer, arranged to be cheap on a CPU.

The weights are those of an ordinary Stanza parser, under three constraints that the tuned path exploits:
the tagger shares the embeddings and the first LSTM layer, the highway connections and lemma embeddings are
zero, and the relation scorer's tensor has low rank.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from stanza.models import parser as stanza_parser
from stanza.models.common.vocab import CharVocab
from stanza.models.depparse.model import GraphParser
from stanza.models.pos.vocab import FeatureVocab, MultiVocab, WordVocab
from torch import Tensor, nn
from torch.nn import functional

from synprofile.parsing.trees import RELATIONS, TAGS

from .data import SPECIALS, Data

LAYERS = 3
DROPOUT = 0.13


@dataclass(frozen=True)
class Size:
    """The layers' widths. These cost about 0.9 million multiply-adds a word, most of them in `hidden`."""

    word: int = 40
    character: int = 32
    character_hidden: int = 128
    spelling: int = 88
    hidden: int = 112
    scorer: int = 96
    rank: int = 96
    tagger: int = 96


def stanza_options(size: Size) -> list[str]:
    """The options that Stanza's tagger and parser trainers have in common."""
    return (
        f"--no_pretrain --word_emb_dim {size.word} --char_emb_dim {size.character} "
        f"--char_hidden_dim {size.character_hidden} --transformed_dim {size.spelling} "
        f"--hidden_dim {size.hidden} --tag_emb_dim 0 --rec_dropout 0 --char_rec_dropout 0 --optim adam"
    ).split()


def listed(vocabulary: Any, units: list[str]) -> Any:
    """The Stanza vocabulary, with these entries."""
    vocabulary._id2unit = units
    vocabulary._unit2id = {unit: index for index, unit in enumerate(units)}
    return vocabulary


def stanza_vocabulary(data: Data, parser: bool) -> MultiVocab:
    vocabularies = {
        "char": listed(CharVocab(), data.characters),
        "word": listed(WordVocab(lower=True), data.words),
        "upos": listed(WordVocab(), SPECIALS + list(TAGS)),
        "xpos": listed(WordVocab(ignore=["_"]), SPECIALS),
        "feats": FeatureVocab([[["_"]]]),
    }
    if parser:
        vocabularies["lemma"] = listed(WordVocab(lower=True), SPECIALS)
        vocabularies["deprel"] = listed(WordVocab(), SPECIALS + list(RELATIONS))
    return MultiVocab(vocabularies)


class Network(nn.Module):
    """Runs on batches of equally long sentences, so nothing is padded or packed."""

    def __init__(self, data: Data) -> None:
        super().__init__()
        self.size = size = Size()
        self._masks: dict[float, Tensor] = {}
        options = (
            f"--num_layers {LAYERS} --deep_biaff_hidden_dim {size.scorer} --no_linearization --no_distance"
        )
        self.config = stanza_parser.parse_args(stanza_options(size) + options.split())
        self.config["use_arc_embedding"] = False
        self.parser = GraphParser(self.config, stanza_vocabulary(data, parser=True))
        self.tag_hidden = nn.Linear(2 * size.hidden, size.tagger)
        self.tag_output = nn.Linear(size.tagger, len(TAGS))
        self.dependent_factor = nn.Linear(size.scorer, size.rank)
        self.head_factor = nn.Linear(size.scorer, size.rank)
        self.relation_output = nn.Linear(size.rank, len(RELATIONS))

        stack = self.parser.parserlstm
        for unused in (self.parser.lemma_emb, stack.highway, stack.gate, self.parser.deprel.scorer):
            for weight in unused.parameters():
                weight.requires_grad_(False).zero_()
        with torch.no_grad():
            self.parser.word_emb.weight.mul_(0.1)
            self.dependent_factor.bias.fill_(0.5)
            self.head_factor.bias.fill_(0.5)
            for lstm in (self.parser.charmodel.charlstm.lstm, *(layer.lstm for layer in stack.lstm)):
                for name, weight in lstm.named_parameters():
                    if name.startswith("weight"):
                        for gate in weight.chunk(4):
                            nn.init.orthogonal_(gate)
                    else:
                        weight.zero_().chunk(4)[1].fill_(0.25)

    def spell(self, characters: Tensor) -> Tensor:
        """Stanza's character model: one vector a row of padded character ids."""
        return self.parser.trans_char(self.drop(self.read(characters)[2], 0.5))

    def read(self, characters: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The characters' embeddings, their attention weights, and the weighted sum of their states."""
        model = self.parser.charmodel
        start = [
            s.expand(-1, len(characters), -1).contiguous()
            for s in (model.charlstm_h_init, model.charlstm_c_init)
        ]
        letters = self.drop(model.char_emb(characters), 0.4)
        states, _ = model.charlstm.lstm(letters, start)
        weights = torch.sigmoid(model.char_attn(states)) * (characters > 0).unsqueeze(-1)
        return letters, weights, (states * weights).sum(1)

    def encode(self, words: Tensor, spellings: Tensor) -> Iterator[Tensor]:
        """The states of each BiLSTM layer."""
        parser = self.parser
        embedded = parser.word_emb(words)
        states = torch.cat([embedded, torch.zeros_like(embedded), spellings], -1)
        for depth, layer in enumerate(parser.parserlstm.lstm):
            start = [
                initial[2 * depth : 2 * depth + 2].expand(-1, len(words), -1).contiguous()
                for initial in (parser.parserlstm_h_init, parser.parserlstm_c_init)
            ]
            states, _ = layer.lstm(self.drop(states), start)
            yield states

    def forward(self, words: Tensor, spellings: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Tag scores, head scores and the last states, for sentences that start with the root."""
        first, *_, last = self.encode(words, spellings)
        tags = self.tag_output(self.drop(self.tag_hidden(self.drop(first[:, 1:])).relu(), 0.5))
        states, arcs = self.drop(last), self.parser.unlabeled
        dependents, heads = (self.drop(side(states).relu()) for side in (arcs.W1, arcs.W2))
        scores = arcs.scorer(dependents, heads).squeeze(-1)
        itself = torch.eye(words.shape[1], dtype=torch.bool, device=words.device)
        return tags, scores.masked_fill(itself, -1e4)[:, 1:], states

    def relations(self, states: Tensor, heads: Tensor) -> Tensor:
        """Relation scores for each word under the given head."""
        scorer = self.parser.deprel
        above = states.gather(1, heads.unsqueeze(-1).expand(-1, -1, states.shape[-1]))
        dependent = self.dependent_factor(self.drop(scorer.W1(states[:, 1:]).relu(), 0.7))
        return self.relation_output(dependent * self.head_factor(self.drop(scorer.W2(above).relu(), 0.7)))

    def drop(self, values: Tensor, share: float = 1.0) -> Tensor:
        if not self.training or values.is_cuda:
            return functional.dropout(values, DROPOUT * share, self.training)
        # Random numbers are dear on a CPU, so masks are cut from one long draw.
        chance, size = DROPOUT * share, values.numel()
        if len(self._masks.get(chance, ())) < 2 * size:
            self._masks[chance] = functional.dropout(torch.ones(8 * size), chance)
        start = random.randrange(len(self._masks[chance]) - size)
        return values * self._masks[chance][start : start + size].view(values.shape)
