"""Downloads the two default models and writes them as GGUF files for llama.cpp, with their weights unchanged.

Usage: python convert.py FOLDER, after `pip install huggingface_hub gguf safetensors ml_dtypes`.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import safe_open

CHAT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


class Conversion:
    def __init__(self, name: str, architecture: gguf.MODEL_ARCH, target: Path) -> None:
        self.source = Path(snapshot_download(name, allow_patterns=FILES))
        self.config = config = json.loads((self.source / "config.json").read_text())
        vocabulary = json.loads((self.source / "tokenizer.json").read_text())["model"]["vocab"]
        self.tokens = sorted(vocabulary, key=vocabulary.get)
        self.names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
        self.writer = writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_head_count(config["num_attention_heads"])

    def finish(self) -> None:
        with safe_open(self.source / "model.safetensors", "np") as weights:
            for key in weights.keys():
                if key.startswith("pooler.") or key.endswith("position_ids"):
                    continue
                tensor = weights.get_tensor(key)
                if key.endswith(("q_proj.weight", "k_proj.weight")):
                    # Transformers rotates the halves of a head; llama.cpp rotates neighbouring pairs.
                    heads = self.config["num_attention_heads"]
                    tensor = tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
                name = self.names.get_name(key, try_suffixes=(".weight", ".bias"))
                if tensor.ndim > 1 and tensor.dtype == ml_dtypes.bfloat16:
                    self.writer.add_tensor(name, tensor.view(np.uint8), raw_dtype=gguf.GGMLQuantizationType.BF16)
                else:
                    self.writer.add_tensor(name, tensor.astype(np.float32))
        self.writer.write_header_to_file()
        self.writer.write_kv_data_to_file()
        self.writer.write_tensors_to_file()
        self.writer.close()


def convert_chat(target: Path) -> None:
    model = Conversion(CHAT, gguf.MODEL_ARCH.LLAMA, target)
    writer = model.writer
    writer.add_layer_norm_rms_eps(model.config["rms_norm_eps"])
    writer.add_rope_freq_base(model.config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(model.tokens)
    special = {token["content"] for token in json.loads((model.source / "tokenizer.json").read_text())["added_tokens"]}
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in model.tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(model.source, load_merges=True).add_to_gguf(writer)
    model.finish()


def convert_embedder(target: Path) -> None:
    model = Conversion(EMBEDDER, gguf.MODEL_ARCH.BERT, target)
    writer = model.writer
    writer.add_layer_norm_eps(model.config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(model.config["type_vocab_size"])
    writer.add_tokenizer_model("bert")
    # WordPiece marks a word's later pieces; llama.cpp marks its first.
    writer.add_token_list(
        [t if t[0] + t[-1] == "[]" else t[2:] if t.startswith("##") else f"\u2581{t}" for t in model.tokens]
    )
    model.finish()


folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
convert_embedder(folder / "embedder.gguf")
convert_chat(folder / "chat.gguf")
