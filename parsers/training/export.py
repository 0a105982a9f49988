"""Writing a trained network as Stanza models and as the files of the tuned path."""

import gzip
import hashlib
import json
from pathlib import Path
from typing import Any

import torch
from stanza.models import tagger as stanza_tagger
from stanza.models.common.constant import langcode_to_lang
from stanza.models.common.vocab import EMPTY_ID
from stanza.models.lemma.data import build_vocab
from stanza.models.lemma.trainer import Trainer as Lemmatiser
from stanza.models.pos.model import Tagger
from stanza.models.pos.tag_columns import tag_columns_to_config
from torch import Tensor

from .data import ROOT, SPECIALS, TESTS, Data
from .graphs import relations_graph, sentences_graph, used_columns, words_graph
from .network import Network, stanza_options, stanza_vocabulary

PACKAGE = "compact"
PROCESSORS = ("pos", "lemma", "depparse")


@torch.no_grad()
def export(network: Network, data: Data, folder: Path, lang: str) -> None:
    """Write `folder/LANG` and `folder/resources.json`."""
    network.half().float().eval()  # Both paths then start from the same rounded weights.
    paths = {processor: folder / lang / processor / f"{PACKAGE}.pt" for processor in PROCESSORS}
    tuned = folder / lang / "tuned"
    for parent in (tuned, *(path.parent for path in paths.values())):
        parent.mkdir(parents=True, exist_ok=True)

    torch.save(_tagger(network, data, lang), paths["pos"])
    torch.save(_parser(network, lang), paths["depparse"])
    config = {"lang": lang, "dict_only": True, "caseless": True, "batch_size": 5000}
    lemmatiser = Lemmatiser(args=config, vocab=build_vocab([["a", "X", "a"]], lang))
    lemmatiser.pos_dict = data.lemmas
    lemmatiser.save(str(paths["lemma"]))

    graphs = {"words": words_graph, "sentences": sentences_graph, "relations": relations_graph}
    files = {f"{name}.onnx": graph(network) for name, graph in graphs.items()}
    lexicon = {"words": data.words, "characters": data.characters, "lemmas": data.lemmas}
    text = json.dumps(lexicon, ensure_ascii=False, separators=(",", ":"))
    files["lexicon.json.gz"] = gzip.compress(text.encode(), mtime=0)
    for name, content in files.items():
        (tuned / name).write_bytes(content)
    sums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    (tuned / "checksums.json").write_text(json.dumps(sums, indent=1) + "\n")

    entry = {"packages": {"default": dict.fromkeys(("tokenize", *PROCESSORS), PACKAGE)}}
    entry |= {processor: {PACKAGE: {}} for processor in PROCESSORS}
    resources = {code: {"lang_name": langcode_to_lang(code), **entry} for code in TESTS}
    (folder / "resources.json").write_text(json.dumps(resources, indent=1) + "\n")


def _parser(network: Network, lang: str) -> dict[str, Any]:
    weights = network.parser.state_dict()
    dependent, head = (
        torch.cat([factor.weight, factor.bias[:, None]], 1)
        for factor in (network.dependent_factor, network.head_factor)
    )
    output = network.relation_output
    weights["deprel.scorer.W_bilin.weight"] = torch.einsum("ki,kj,rk->ijr", dependent, head, output.weight)
    weights["deprel.scorer.W_bilin.bias"] = output.bias
    # Stanza's repair of double subjects and objects needs relation scores for every pair of words.
    config = network.config | {"resolve_head_constraints": False, "transition_subtree_combination": "NONE"}
    return _checkpoint(weights, network.parser.vocab, config, lang) | {"model_type": "graph"}


def _tagger(network: Network, data: Data, lang: str) -> dict[str, Any]:
    """The parser's first layer as a Stanza tagger.

    A tagger reads no root, so its forward LSTM starts from the state that the parser's has after the root.
    """
    options = f"--num_layers 1 --share_hid --deep_biaff_hidden_dim {network.size.tagger}".split()
    config = stanza_tagger.parse_args(stanza_options(network.size) + options)
    vocabulary = stanza_vocabulary(data, parser=False)
    weights = {
        name: torch.zeros_like(weight)
        for name, weight in Tagger(config, vocabulary, share_hid=True).state_dict().items()
    }
    parser, columns = network.parser, used_columns(network)
    for name, weight in parser.state_dict().items():
        if name.startswith(("word_emb", "charmodel", "trans_char", "parserlstm.lstm.0.")):
            is_input = name.startswith("parserlstm") and "weight_ih" in name
            weights[name.replace("parserlstm", "taggerlstm")] = weight[:, columns] if is_input else weight

    embedded = parser.word_emb.weight[ROOT]
    root = torch.cat([embedded, torch.zeros_like(embedded), network.spell(torch.tensor([[ROOT]]))[0]])
    start = (parser.parserlstm_h_init[:2], parser.parserlstm_c_init[:2])
    _, after_root = parser.parserlstm.lstm[0].lstm(root[None, None], start)
    for name, after, before in zip("hc", after_root, start, strict=True):
        weights[f"taggerlstm_{name}_init"] = torch.stack([after[0], before[1]])

    weights["upos_hid.weight"], weights["upos_hid.bias"] = network.tag_hidden.weight, network.tag_hidden.bias
    weights["upos_clf.weight"][len(SPECIALS) :] = network.tag_output.weight
    weights["upos_clf.bias"] = torch.cat([torch.full([len(SPECIALS)], -1e4), network.tag_output.bias])
    for name in ("tag_clf.xpos.bias", "tag_clf.feats.0.bias"):
        weights[name][EMPTY_ID] = 1
    config |= {"tag_columns": tag_columns_to_config(config["tag_columns"])}
    return _checkpoint(weights, vocabulary, config, lang)


def _checkpoint(
    weights: dict[str, Tensor], vocabulary: Any, config: dict[str, Any], lang: str
) -> dict[str, Any]:
    """What Stanza's trainers save, but in half precision, without folder names or tensors of zeros."""
    stored = {
        name: weight.half().contiguous()
        if weight.any()
        else torch.zeros((), dtype=torch.half).expand(weight.shape)
        for name, weight in weights.items()
    }
    config = {key: None if key.endswith("_dir") else value for key, value in config.items()}
    return {
        "model": stored,
        "vocab": vocabulary.state_dict(),
        "config": config | {"lang": lang, "shorthand": lang},
    }
