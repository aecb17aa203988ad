# WMT25's five metrics, with a current model in the place of GPT-4.1. Needs the `comet` extra, a GPU,
# a Hugging Face login with Unbabel's licences accepted, OPENAI_API_KEY and COHERE_API_KEY.
#   mtrank plan --configfile config/wmt25-metrics.yaml    (tells what budget_usd has to be)
#   snakemake --cores 8 --configfile config/wmt25-metrics.yaml
metrics: [cometkiwi-xl, gemba-esa-command-a, gemba-esa-gpt-6.2-sol, metricx-24-hybrid-xl, xcomet-xl]
budget_usd: 5
