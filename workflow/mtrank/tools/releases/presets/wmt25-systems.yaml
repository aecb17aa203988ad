# What WMT25's preliminary ranking prints about systems, beyond the release's metadata.
display_names:
  CommandA-MT: CommandA-WMT
  EuroLLM-22B: EuroLLM-22B-pre.[M]
  EuroLLM-9B: EuroLLM-9B[M]
  Shy: Shy-hunyuan-MT
  TowerPlus-72B: TowerPlus-72B[M]
  TowerPlus-9B: TowerPlus-9B[M]
params_b:
  NLLB: 1  # 0.7 in the metadata
organizers:
  - AyaExpanse-32B
  - AyaExpanse-8B
  - Claude-4
  - CommandA
  - CommandR7B
  - DeepSeek-V3
  - EuroLLM-22B
  - EuroLLM-9B
  - GPT-4.1
  - Gemini-2.5-Pro
  - Gemma-3-12B
  - Gemma-3-27B
  - Llama-3.1-8B
  - Llama-4-Maverick
  - Mistral-7B
  - Mistral-Medium
  - NLLB
  - ONLINE-B
  - ONLINE-G
  - ONLINE-W
  - Qwen2.5-7B
  - Qwen3-235B
  - TowerPlus-72B
  - TowerPlus-9B
