# The preliminary ranking of the WMT24 General Machine Translation task, from its published scores.
# The data is the work of the WMT organizers, participants, translators and annotators.
name: WMT24 General Machine Translation
metrics: [metricx-23-xl, cometkiwi-xl]
extra_metrics: [chrf++, bleu]
ranking: wmt24
constrained: it was built only from the data and pretrained models that the task allowed
human: {test: wmt24}
human_caveat: >-
  It is computed from the waves of ESA judgments that were imported, and is not WMT24's published
  human ranking.

# The published ranks run to one more than the number of systems listed.
pairs:
  cs-uk: {scale_to: 21}
  en-cs: {scale_to: 27}
  en-de: {scale_to: 27}
  en-es: {scale_to: 24}
  en-hi: {scale_to: 20}
  en-is: {scale_to: 21}
  en-ja: {scale_to: 24}
  en-ru: {scale_to: 25}
  en-uk: {scale_to: 21}
  en-zh: {scale_to: 22}
  ja-zh: {scale_to: 23}
