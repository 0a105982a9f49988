"""The morphology network as extra units in the layers of the Stanza tagger and parser.

No weight leads from an extra unit to one of the parser's own. The many zeros cost nothing, since the files
are compressed.
"""

from dataclasses import fields, replace
from typing import Any

import torch
from stanza.models.common.vocab import EMPTY_ID
from stanza.models.depparse.model import GraphParser
from stanza.models.pos.model import Tagger
from stanza.models.pos.tag_columns import (
    FEATS_COLUMN,
    TagKind,
    tag_columns_from_config,
    tag_columns_to_config,
)
from stanza.models.pos.vocab import MultiVocab, WordVocab
from torch import Tensor, nn

from synprofile.parsing.trees import RELATIONS

from .data import ROOT, SPECIALS, Data
from .morphology import Morphology
from .network import Network, Size, listed

Checkpoint = dict[str, Any]
Weights = dict[str, Tensor]

_OPTIONS = {
    "word": "word_emb_dim",
    "character_hidden": "char_hidden_dim",
    "spelling": "transformed_dim",
    "hidden": "hidden_dim",
}
_SMALL = 2.0**-4
"""A factor that half precision applies exactly."""


class _Layout:
    """Where a narrow layer's units lie in a wide one. An axis may hold several layers, or gates, in a row."""

    def __init__(self, narrow: Size, wide: Size) -> None:
        self._narrow, self._wide = narrow, wide
        self._compound = {}
        rows = [["hidden"] * 2, ["hidden"] * 4, ["character_hidden"] * 4]
        for axis in (*rows, ["word", "spelling"], ["word", "word", "spelling"]):
            old = self.old(*axis)
            self._compound[len(old), len(old) + len(self.new(*axis))] = old
        self._compound[narrow.scorer + 1, wide.scorer + 1] = torch.tensor(
            [*range(narrow.scorer), wide.scorer]
        )

    def old(self, *axis: str) -> Tensor:
        return self._is_old(axis).nonzero()[:, 0]

    def new(self, *axis: str) -> Tensor:
        return (~self._is_old(axis)).nonzero()[:, 0]

    def block(self, narrow: Tensor, wide: Tensor) -> tuple[Tensor, ...]:
        """Indexes the narrow tensor within the wide one. An axis is known by its two lengths."""
        lengths = zip(narrow.shape, wide.shape, strict=True)
        return _grid(*(self._compound.get(pair, torch.arange(pair[0])) for pair in lengths))

    def _is_old(self, axis: tuple[str, ...]) -> Tensor:
        return torch.cat([torch.arange(getattr(self._wide, n)) < getattr(self._narrow, n) for n in axis])


@torch.no_grad()
def restore(network: Network, tagger: Checkpoint, parser: Checkpoint) -> None:
    """Load all that the morphology network reads from the Stanza models, which may be widened already."""
    widths = {name: parser["config"][option] for name, option in _OPTIONS.items()}
    scorer = parser["config"]["deep_biaff_hidden_dim"]
    layout = _Layout(network.size, replace(network.size, scorer=scorer, **widths))
    parts = (
        (network.parser, parser, ""),
        (network.tag_hidden, tagger, "upos_hid."),
        (network.tag_output, tagger, "upos_clf."),
    )
    for module, checkpoint, prefix in parts:
        for name, weight in module.state_dict().items():
            stored = checkpoint["model"][prefix + name][
                len(SPECIALS) if module is network.tag_output else 0 :
            ]
            weight.copy_(stored[layout.block(weight, stored)])


@torch.no_grad()
def widen_tagger(narrow: Checkpoint, network: Morphology, data: Data) -> Checkpoint:
    size = _wide_size(network)
    config = _config(narrow, size, size.tagger)
    columns = [
        column._replace(kind=TagKind.WORD) if column.name == FEATS_COLUMN.name else column
        for column in tag_columns_from_config(config["tag_columns"])
    ]
    config["tag_columns"] = tag_columns_to_config(columns)
    vocabulary = MultiVocab.load_state_dict(narrow["vocab"])
    named = [place for place, feats in enumerate(data.feats) if feats != "_"]
    vocabulary["feats"] = listed(WordVocab(ignore=["_"]), SPECIALS + [data.feats[place] for place in named])
    layout = _Layout(network.base.size, size)
    weights = _padded(narrow, Tagger(config, vocabulary, share_hid=True), layout)
    _add_encoder(weights, network, layout, "taggerlstm", ("word", "spelling"))

    # As with the tagger's own units, the forward LSTM starts from its state after the root.
    spelt = network.spell(torch.tensor([[ROOT]]))[:, network.base.size.spelling :]
    embedded = torch.cat([network.base.parser.word_emb.weight[ROOT], network.word_emb.weight[ROOT]])
    _, after_root = network.context((spelt + network.from_word(embedded))[None])
    for name, state in zip("hc", after_root, strict=True):
        weights[f"taggerlstm_{name}_init"][0, 0, layout.new("hidden")] = state[0, 0]

    states = torch.cat([layout.old("hidden", "hidden"), layout.new("hidden", "hidden")])
    weights["upos_hid.weight"][_grid(layout.new("tagger"), states)] = network.feats_hidden.weight
    weights["upos_hid.bias"][layout.new("tagger")] = network.feats_hidden.bias
    rows = [
        len(SPECIALS) + named.index(place) if place in named else EMPTY_ID for place in range(len(data.feats))
    ]
    weights["tag_clf.feats.weight"][rows] = network.feats_weight() @ network.feats_factor.weight
    weights["tag_clf.feats.bias"].fill_(-1e4)[rows] = network.feats_output.bias
    return narrow | {"model": weights, "vocab": vocabulary.state_dict(), "config": config}


@torch.no_grad()
def widen_parser(narrow: Checkpoint, network: Morphology, data: Data) -> Checkpoint:
    """A subtype scores as its relation does, plus a term too small to change which relation wins."""
    size = _wide_size(network)
    size = replace(size, scorer=size.scorer + 1)  # The last unit is a constant.
    config = _config(narrow, size, size.scorer)
    vocabulary = MultiVocab.load_state_dict(narrow["vocab"])
    vocabulary["deprel"] = listed(WordVocab(), SPECIALS + data.deprels)
    layout = _Layout(network.base.size, size)
    weights = _padded(narrow, GraphParser(config, vocabulary), layout)
    _add_encoder(weights, network, layout, "parserlstm", ("word", "word", "spelling"))

    # The highways hand the extra states up. Each has a gate of 1/2, and tanh is linear for small values.
    old, new = layout.old("hidden", "hidden"), layout.new("hidden", "hidden")
    weights["parserlstm.highway.1.weight"][new, new] = _SMALL
    weights["parserlstm.highway.2.weight"][new, new] = 1
    *units, constant = layout.new("scorer").tolist()
    sides = zip(
        ("W1", "W2"), network.arc_hidden.weight.chunk(2), network.arc_hidden.bias.chunk(2), strict=True
    )
    for side, weight, bias in sides:
        weights[f"deprel.{side}.weight"][_grid(units, old)] = weight[:, : len(old)] * _SMALL
        weights[f"deprel.{side}.weight"][_grid(units, new)] = weight[:, len(old) :] * 4
        weights[f"deprel.{side}.bias"][[*units, constant]] = torch.cat([bias, torch.ones(1)]) * _SMALL

    name = "deprel.scorer.W_bilin."
    weights[name + "bias"] = weights[name + "bias"][network.relations]
    # In this order in memory, a subtype's copy of its relation's weights is near enough to be compressed.
    weights[name + "weight"] = weights[name + "weight"].mT[:, network.relations].contiguous().mT
    subtypes, output = weights[name + "weight"][..., len(RELATIONS) :], network.subtype_output
    below, above, both = (output.weight.T * _SMALL).chunk(3)
    subtypes[units, constant], subtypes[constant, units], subtypes[units, units] = below, above, both
    subtypes[constant, constant] = output.bias * _SMALL
    return narrow | {"model": weights, "vocab": vocabulary.state_dict(), "config": config}


def _wide_size(network: Morphology) -> Size:
    old, added = network.base.size, network.size
    return replace(old, **{f.name: getattr(old, f.name) + getattr(added, f.name) for f in fields(added)})


def _config(narrow: Checkpoint, size: Size, last_hidden: int) -> dict[str, Any]:
    widths = {option: getattr(size, name) for name, option in _OPTIONS.items()}
    return narrow["config"] | widths | {"deep_biaff_hidden_dim": last_hidden}


def _padded(narrow: Checkpoint, wide: nn.Module, layout: _Layout) -> Weights:
    """The wide model's weights: the narrow model's, and zeros."""
    weights = {name: torch.zeros_like(weight) for name, weight in wide.state_dict().items()}
    for name in weights.keys() & narrow["model"].keys():
        weight = narrow["model"][name].float()
        weights[name][layout.block(weight, weights[name])] = weight
    return weights


def _add_encoder(
    weights: Weights, network: Morphology, layout: _Layout, stack: str, inputs: tuple[str, ...]
) -> None:
    weights["word_emb.weight"][:, layout.new("word")] = network.word_emb.weight
    weights["trans_char.weight"][layout.new("spelling")] = network.from_spelling.weight
    for name, weight in network.characters.named_parameters():
        target, gates = weights[f"charmodel.charlstm.lstm.{name}"], layout.new(*["character_hidden"] * 4)
        target[_grid(gates, layout.new("character_hidden")) if "weight_hh" in name else gates] = weight
    gates = layout.new(*["hidden"] * 4)
    for name, weight in network.context.named_parameters():
        target = weights[f"{stack}.lstm.0.lstm.{name}"]
        if "weight_ih" in name:
            target[gates, : network.from_word.in_features] = weight @ network.from_word.weight
            target[_grid(gates, layout.new(*inputs)[-weight.shape[1] :])] = weight
        else:
            target[_grid(gates, layout.new("hidden")) if "weight_hh" in name else gates] = weight


def _grid(*axes: Tensor | list[int]) -> tuple[Tensor, ...]:
    return torch.meshgrid(*map(torch.as_tensor, axes), indexing="ij")
