"""The test model in llama.cpp's format, since the conda package has no converter."""

import json

import gguf
from safetensors.torch import load_file


def write_gguf(folder, path):
    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_text())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(path, "llama")
    for add, key in {
        writer.add_block_count: "num_hidden_layers",
        writer.add_bos_token_id: "bos_token_id",
        writer.add_context_length: "max_position_embeddings",
        writer.add_embedding_length: "hidden_size",
        writer.add_eos_token_id: "eos_token_id",
        writer.add_feed_forward_length: "intermediate_size",
        writer.add_head_count: "num_attention_heads",
        writer.add_head_count_kv: "num_key_value_heads",
        writer.add_layer_norm_rms_eps: "rms_norm_eps",
        writer.add_rope_freq_base: "rope_theta",
    }.items():
        add(config[key])
    _add_tokenizer(writer, tokenizer)
    writer.add_chat_template(chat["chat_template"])

    renamed = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in load_file(folder / "model.safetensors").items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # transformers rotates the two halves of a head, and llama.cpp neighbouring rows.
            tensor = tensor.unflatten(0, (-1, 2, head_size // 2)).transpose(1, 2).flatten(0, 2)
        writer.add_tensor(renamed.get_name(name, [".weight"]), tensor.float().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer, tokenizer):
    ids, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    controls = {token["id"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_add_bos_token(False)
    writer.add_token_list(sorted(ids, key=ids.get))
    writer.add_token_types(
        [kinds.CONTROL if n in controls else kinds.NORMAL for n in range(len(ids))]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
