"""A GGUF file of a few kilobytes that answers "Hello" to anything, so that tests can run the real engine."""

import gguf
import numpy as np

WIDTH = 32


def write_tiny_model(path, architecture="smollm3"):
    """Each byte is a token. All its layers are zero, so the next token depends on the last one alone."""
    tokens = ["<unk>", "<s>", "<|im_end|>", "Hello", *(f"<0x{byte:02X}>" for byte in range(256))]
    kinds = gguf.TokenType
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_context_length(8192)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.UNKNOWN, kinds.CONTROL, kinds.CONTROL, kinds.NORMAL, *[kinds.BYTE] * 256])
    writer.add_eos_token_id(2)
    writer.add_chat_template("{% for message in messages %}[{{ message.content }}]{% endfor %}")

    reads, writes = np.zeros((2, len(tokens), WIDTH), np.float32)
    reads[:, 0], reads[3, :2] = 1, (0, 1)
    writes[3, 0] = writes[2, 1] = 1
    writer.add_tensor("token_embd.weight", reads)
    writer.add_tensor("output.weight", writes)
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        writer.add_tensor(f"{name}.weight", np.ones(WIDTH, np.float32))
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        writer.add_tensor(f"blk.0.{name}.weight", np.zeros((WIDTH, WIDTH), np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
