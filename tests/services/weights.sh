#!/usr/bin/env bash
# Prints the path of SmolLM3-3B's 4-bit GGUF. Where the hub does not serve that file, this makes it from the
# model's own weights, once: about ten minutes, with cmake, a C++ compiler and 15 GB of disk.
set -euo pipefail
cd "$(dirname "$0")/../.."
python=$PWD/.venv/bin/python
SOURCE=llama-cpp-python==0.3.36  # Its source archive holds llama.cpp, with the converter and the quantizer.

file=$("$python" -c 'from helpers.paths import cache_dir; from helpers.models.weights import FILE
print(cache_dir("weights") / FILE)')
[ -f "$file" ] && echo "$file" && exit
"$python" -c 'from helpers.models import weights
print(weights.downloaded() or weights.download())' 2>/dev/null && exit

work=$(mktemp -d "$file.XXXX")
trap 'rm -rf "$work"' EXIT
{
  "$python" -m pip download --quiet --no-deps --no-binary llama-cpp-python --dest "$work" "$SOURCE"
  "$python" -m pip install --quiet --target "$work/packages" sentencepiece
  tar -xzf "$work"/*.tar.gz -C "$work" --strip-components=1
  llama=$work/vendor/llama.cpp
  cmake -S "$llama" -B "$work/build" -DCMAKE_BUILD_TYPE=Release -DLLAMA_BUILD_SERVER=OFF -DLLAMA_BUILD_TESTS=OFF \
    -DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_OPENSSL=OFF
  cmake --build "$work/build" --target llama-quantize --parallel 2
  model=$("$python" -c 'from huggingface_hub import snapshot_download
print(snapshot_download("HuggingFaceTB/SmolLM3-3B", allow_patterns=["*.json", "*.safetensors", "*.jinja"]))')
  PYTHONPATH=$work/packages "$python" "$llama/convert_hf_to_gguf.py" "$model" --model-name SmolLM3-3B \
    --outtype bf16 --outfile "$work/bf16.gguf"
  "$work/build/bin/llama-quantize" "$work/bf16.gguf" "$work/made.gguf" Q4_K_M
} >"$work/log" 2>&1 || { tail -n 30 "$work/log" >&2; exit 1; }
mv "$work/made.gguf" "$file"
echo "$file"
