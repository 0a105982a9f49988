"""The networks as ONNX graphs, with the work that their constraints make needless left out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from synprofile.parsing.trees import RELATIONS

from .morphology import Morphology
from .network import Network

FLOAT, INT32, INT64 = TensorProto.FLOAT, TensorProto.INT32, TensorProto.INT64


class _Graph:
    def __init__(self, extends: bytes = b"", **inputs: tuple[int, int]) -> None:
        """Each input is given as its type and its number of dimensions.

        A graph that `extends` another is valid only when appended to it: protocol buffers that are joined
        are read as one, with the nodes, inputs and outputs of both.
        """
        self._base, self._prefix = extends, "added_" if extends else ""
        self.inputs = [_declared(name, *kind) for name, kind in inputs.items()]
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *inputs: str | Tensor | Sequence[int] | int, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(
            helper.make_node(operator, names, [f"{self._prefix}v{len(self.nodes)}"], **attributes)
        )
        return self.nodes[-1].output[0]

    def found(self, operator: str, number: int = 0) -> str:
        """The output of the extended graph's first, or a later, node of this kind."""
        nodes = onnx.load_from_string(self._base).graph.node
        return [node.output[0] for node in nodes if node.op_type == operator][number]

    def linear(self, values: str, layer: nn.Linear) -> str:
        product = self("MatMul", values, layer.weight.T)
        return product if layer.bias is None else self("Add", product, layer.bias)

    def lstm(
        self, values: str, lstm: nn.LSTM, start: Sequence[Tensor] = (), columns: Any = slice(None)
    ) -> str:
        """(time, batch, in) to (time, batch, out), with zeros past the input `lengths`."""
        directions = ("_l0", "_l0_reverse")[: 1 + lstm.bidirectional]

        def gates(name: str) -> Tensor:  # Torch orders them i, f, c, o and ONNX i, o, f, c.
            stacked = torch.stack([getattr(lstm, name + direction) for direction in directions])
            return stacked.unflatten(1, (4, -1))[:, [0, 3, 1, 2]].flatten(1, 2)

        shape = self("Concat", [1], self("Shape", "lengths"), [1], axis=0)
        states = self(
            "LSTM",
            values,
            gates("weight_ih")[..., columns],
            gates("weight_hh"),
            torch.cat([gates("bias_ih"), gates("bias_hh")], 1),
            "lengths",
            *(self("Expand", state, shape) for state in start),
            hidden_size=lstm.hidden_size,
            direction="bidirectional" if lstm.bidirectional else "forward",
        )
        return self("Reshape", self("Transpose", states, perm=[0, 2, 1, 3]), [0, 0, -1])

    def model(self, **outputs: tuple[str, int, int]) -> bytes:
        self.nodes += [helper.make_node("Identity", [value], [name]) for name, (value, *_) in outputs.items()]
        declared = [_declared(name, kind, rank) for name, (_, kind, rank) in outputs.items()]
        graph = helper.make_graph(self.nodes, "synprofile", self.inputs, declared, self.constants)
        opsets = [] if self._base else [helper.make_opsetid("", 17)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        onnx.checker.check_model(self._base + model.SerializeToString(), full_check=True)
        return model.SerializeToString()

    def _constant(self, value: Tensor | Sequence[int] | int) -> str:
        """Weights are stored in half precision, as in the Stanza files, and widened on loading."""
        array = value.detach().half().numpy() if isinstance(value, Tensor) else np.array(value, np.int64)
        name = f"{self._prefix}c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return self("Cast", name, to=FLOAT) if isinstance(value, Tensor) else name


def _declared(name: str, kind: int, rank: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, [None] * rank)


def used_columns(network: Network) -> list[int]:
    """The first layer's inputs without the lemma embedding, which is zero."""
    size = network.size
    return [*range(size.word), *range(2 * size.word, 2 * size.word + size.spelling)]


def words_graph(network: Network) -> bytes:
    """A vector for each word type, from its vocabulary entry and its characters (character, type)."""
    g = _Graph(words=(INT32, 1), characters=(INT32, 2), lengths=(INT32, 1))
    model = network.parser.charmodel
    letters = g("Gather", model.char_emb.weight, "characters")
    states = g.lstm(letters, model.charlstm.lstm, (model.charlstm_h_init, model.charlstm_c_init))
    weighted = g("Mul", states, g("Sigmoid", g.linear(states, model.char_attn)))
    # CumSum adds in order, so unlike ReduceSum it rounds alike whatever the batch's shape.
    total = g("Gather", g("CumSum", weighted, 0), -1)
    embedded = g("Gather", network.parser.word_emb.weight, "words")
    vectors = g("Concat", embedded, g.linear(total, network.parser.trans_char), axis=1)
    return g.model(vectors=(vectors, FLOAT, 2))


def sentences_graph(network: Network) -> bytes:
    """Tags, head scores and states, from vectors (position, sentence) that start with the root's."""
    g = _Graph(vectors=(FLOAT, 3), lengths=(INT32, 1))
    parser, states = network.parser, "vectors"
    for depth, layer in enumerate(parser.parserlstm.lstm):
        start = [s[2 * depth : 2 * depth + 2] for s in (parser.parserlstm_h_init, parser.parserlstm_c_init)]
        states = g.lstm(states, layer.lstm, start, slice(None) if depth else used_columns(network))
        if depth == 0:
            tags = g.linear(g("Relu", g.linear(states, network.tag_hidden)), network.tag_output)
    arcs = parser.unlabeled
    dependents, heads = (g("Relu", g.linear(states, side)) for side in (arcs.W1, arcs.W2))
    # The terms without the head are the same for all of a word's heads, so they choose nothing.
    weight = arcs.scorer.W_bilin.weight[:, :-1, 0]
    wanted = g("Add", g("MatMul", dependents, weight[:-1]), weight[-1])
    scores = g("MatMul", g("Transpose", wanted, perm=[1, 0, 2]), g("Transpose", heads, perm=[1, 2, 0]))
    return g.model(
        tags=(g("ArgMax", tags, axis=2, keepdims=0), INT64, 2),
        scores=(scores, FLOAT, 3),
        states=(states, FLOAT, 3),
    )


def relations_graph(network: Network) -> bytes:
    """Relation scores from the states of words and of their chosen heads."""
    g = _Graph(dependents=(FLOAT, 2), heads=(FLOAT, 2))
    scorer = network.parser.deprel
    dependents = g.linear(g("Relu", g.linear("dependents", scorer.W1)), network.dependent_factor)
    heads = g.linear(g("Relu", g.linear("heads", scorer.W2)), network.head_factor)
    return g.model(scores=(g.linear(g("Mul", dependents, heads), network.relation_output), FLOAT, 2))


def added_words_graph(network: Morphology, base: bytes) -> bytes:
    """Extends `words_graph` with the morphology network's vector for each type."""
    g = _Graph(base)
    letters, total, embedded = (g.found("Gather", number) for number in range(3))
    weighted = g("Mul", g.lstm(letters, network.characters), g.found("Sigmoid"))
    total = g("Concat", total, g("Gather", g("CumSum", weighted, 0), -1), axis=1)
    embedded = g("Concat", embedded, g("Gather", network.word_emb.weight, "words"), axis=1)
    vectors = g("Add", g.linear(total, network.from_spelling), g.linear(embedded, network.from_word))
    return g.model(added=(vectors, FLOAT, 2))


def added_sentences_graph(network: Morphology, base: bytes) -> bytes:
    """Extends `sentences_graph` with feature scores, and each word's states as a dependent and a head."""
    g = _Graph(base, added=(FLOAT, 3))
    context = g.lstm("added", network.context)
    hidden = g("Relu", g.linear(g("Concat", g.found("Reshape"), context, axis=2), network.feats_hidden))
    feats = g.linear(g("Concat", g.found("Relu"), hidden, axis=2), network.feats_factor)
    arcs = g("Relu", g.linear(g("Concat", g.found("Reshape", -1), context, axis=2), network.arc_hidden))
    scores = g("Add", g("MatMul", feats, network.feats_weight().T), network.feats_output.bias)
    return g.model(feats=(scores, FLOAT, 3), arcs=(arcs, FLOAT, 3))


def subtypes_graph(network: Morphology) -> bytes:
    """Each word's full relation, from its relation and from the states of it and of its head."""
    g = _Graph(dependents=(FLOAT, 2), heads=(FLOAT, 2), relations=(INT64, 1))
    both = g("Concat", "dependents", "heads", g("Mul", "dependents", "heads"), axis=1)
    scores = g("Pad", g.linear(both, network.subtype_output), [0, len(RELATIONS), 0, 0])
    barred = (network.relations != torch.arange(len(RELATIONS))[:, None]) * -1e4
    best = g("ArgMax", g("Add", scores, g("Gather", barred, "relations")), axis=1, keepdims=0)
    return g.model(deprels=(best, INT64, 1))
