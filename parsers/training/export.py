"""Writing a trained network as Stanza models and as the files of the tuned path."""

import gzip
import hashlib
import io
import json
import shutil
import zipfile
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

from synprofile.parsing.stanza_folder import BUNDLED_PACKAGE as PACKAGE
from synprofile.parsing.stanza_folder import SAME_TREES

from . import graphs
from .data import ROOT, SPECIALS, TESTS, Data
from .morphology import Morphology
from .network import Network, stanza_options, stanza_vocabulary
from .widening import Checkpoint, restore, widen_parser, widen_tagger

PROCESSORS = ("pos", "lemma", "depparse")


@torch.no_grad()
def export(network: Network, data: Data, folder: Path, lang: str) -> None:
    """Write `folder/LANG` and `folder/resources.json`."""
    network.half().float().eval()  # Both paths then start from the same rounded weights.
    shutil.rmtree(folder / lang / "morphology", ignore_errors=True)  # It was learnt for other weights.
    paths = _stanza_paths(folder / lang)
    _save(_tagger(network, data, lang), paths["pos"])
    _save(_parser(network, lang), paths["depparse"])
    paths["lemma"].parent.mkdir(exist_ok=True)
    config = {"lang": lang, "dict_only": True, "caseless": True, "batch_size": 5000}
    lemmatiser = Lemmatiser(args=config, vocab=build_vocab([["a", "X", "a"]], lang))
    lemmatiser.pos_dict = data.lemmas
    lemmatiser.save(str(paths["lemma"]))

    lexicon = {"words": data.words, "characters": data.characters, "lemmas": data.lemmas}
    files = {
        "words.onnx": graphs.words_graph(network),
        "sentences.onnx": graphs.sentences_graph(network),
        "relations.onnx": graphs.relations_graph(network),
        "lexicon.json.gz": _json(lexicon),
    }
    _write_checked(folder / lang / "tuned", files)

    entry = {"packages": {"default": dict.fromkeys(("tokenize", *PROCESSORS), PACKAGE)}}
    entry |= {processor: {PACKAGE: {}} for processor in PROCESSORS}
    resources = {code: {"lang_name": langcode_to_lang(code), **entry} for code in TESTS}
    (folder / "resources.json").write_text(json.dumps(resources, indent=1) + "\n")


@torch.no_grad()
def export_morphology(network: Morphology, data: Data, folder: Path, lang: str) -> None:
    """Write `folder/LANG/morphology`, and widen the Stanza models. The files in `tuned` stay as they are."""
    folder, embedding = folder / lang, network.word_emb.weight
    embedding.copy_(embedding.to(torch.float8_e5m2))  # It is stored three times, and so packs to half.
    network.half().float().eval()
    words, sentences = ((folder / "tuned" / f"{name}.onnx").read_bytes() for name in ("words", "sentences"))
    files = {
        "words.onnx.gz": graphs.added_words_graph(network, words),
        "sentences.onnx.gz": graphs.added_sentences_graph(network, sentences),
        "subtypes.onnx.gz": graphs.subtypes_graph(network),
        "classes.json.gz": _json({"feats": data.feats, "deprels": data.deprels}),
    }
    _write_checked(folder / "morphology", files)

    base, paths, record = network.base, _stanza_paths(folder), folder / SAME_TREES
    parser = _checkpoint(base.parser.state_dict(), base.parser.vocab, _parser_config(base), lang)
    widened = {
        "pos": widen_tagger(_tagger(base, data, lang), network, data),
        "depparse": widen_parser(parser | {"model_type": "graph"}, network, data),
    }
    earlier, same_trees = json.loads(record.read_bytes()) if record.exists() else {}, {}
    for processor, checkpoint in widened.items():
        before = _digest(paths[processor].read_bytes())
        _save(checkpoint, paths[processor])
        same_trees[_digest(paths[processor].read_bytes())] = earlier.get(before, before)
    record.write_text(json.dumps(same_trees, indent=1) + "\n")


def read_lexicon(folder: Path) -> dict[str, Any]:
    """The vocabulary of the parser in a language's folder."""
    return json.loads(gzip.decompress((folder / "tuned" / "lexicon.json.gz").read_bytes()))


def read_network(folder: Path, data: Data) -> Network:
    """The parser in a language's folder. Its relation scorer is whole, and not in `Network`'s factors."""
    network, paths = Network(data), _stanza_paths(folder)
    restore(network, *(torch.load(paths[name], "cpu", weights_only=True) for name in ("pos", "depparse")))
    return network


def _stanza_paths(folder: Path) -> dict[str, Path]:
    return {processor: folder / processor / f"{PACKAGE}.pt" for processor in PROCESSORS}


def _write_checked(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    sums = {}
    for name, content in files.items():
        stored = gzip.compress(content, mtime=0) if name.endswith(".gz") else content
        (folder / name).write_bytes(stored)
        sums[name] = _digest(stored)
    (folder / "checksums.json").write_text(json.dumps(sums, indent=1) + "\n")


def _json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _parser_config(network: Network) -> dict[str, Any]:
    # Stanza's repair of double subjects and objects needs relation scores for every pair of words.
    return network.config | {"resolve_head_constraints": False, "transition_subtree_combination": "NONE"}


def _parser(network: Network, lang: str) -> Checkpoint:
    weights = network.parser.state_dict()
    dependent, head = (
        torch.cat([factor.weight, factor.bias[:, None]], 1)
        for factor in (network.dependent_factor, network.head_factor)
    )
    output = network.relation_output
    weights["deprel.scorer.W_bilin.weight"] = torch.einsum("ki,kj,rk->ijr", dependent, head, output.weight)
    weights["deprel.scorer.W_bilin.bias"] = output.bias
    return _checkpoint(weights, network.parser.vocab, _parser_config(network), lang) | {"model_type": "graph"}


def _tagger(network: Network, data: Data, lang: str) -> Checkpoint:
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
    parser, columns = network.parser, graphs.used_columns(network)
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


def _checkpoint(weights: dict[str, Tensor], vocabulary: Any, config: dict[str, Any], lang: str) -> Checkpoint:
    """What Stanza's trainers save, without folder names."""
    config = {key: None if key.endswith("_dir") else value for key, value in config.items()}
    return {
        "model": weights,
        "vocab": vocabulary.state_dict(),
        "config": config | {"lang": lang, "shorthand": lang},
    }


def _save(checkpoint: Checkpoint, path: Path) -> None:
    """Save in half precision. Torch's files are zip archives, which it can also read when compressed."""
    weights = {name: weight.half() for name, weight in checkpoint["model"].items()}
    torch.save(checkpoint | {"model": weights}, plain := io.BytesIO())
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED, 9)
