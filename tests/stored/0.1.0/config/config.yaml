define:
  bertscore:
    device: cpu
    layer: 6
    model: sentence-transformers/all-MiniLM-L6-v2
  judge:
    base_url: http://127.0.0.1:37019/v1
    input_price: 1
    kind: gemba-esa
    model: scripted
    output_price: 1
extra_metrics:
- bleu
format: 1
metrics:
- chrf++
- bertscore
- judge
name: Test task
site:
  anonymous:
  - Poor
