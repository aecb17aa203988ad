# The preliminary ranking of the WMT25 General Machine Translation task, from its released scores.
# The data is the work of the WMT organizers, participants and translators.
name: WMT25 General Machine Translation
metrics: [cometkiwi-xl, gemba-esa-command-a, gemba-esa-gpt-4.1, metricx-24-hybrid-xl, xcomet-xl]
ranking: wmt25
missing_scores: skip
low_resource_extras: false
constrained: it has at most 20 billion parameters, and its weights are public

humeval: {constrained: 8, total: 18, pass_over: [bb88, ctpc_nlp]}

# Scores do not show which pairs have references, so this says it.
pairs:
  cs-de_DE: {references: true, humeval: {constrained: 10, total: 20}}
  cs-uk_UA: {references: true}
  en-ar_EG: {references: true}
  en-bho_IN: {references: true}
  en-cs_CZ: {references: true, humeval: {constrained: 9, total: 19}}
  en-et_EE: {references: true}
  en-is_IS: {references: true}
  en-it_IT: {references: false}
  en-ja_JP: {references: true}
  en-ko_KR: {references: true, humeval: {constrained: 8, total: 19}}
  en-mas_KE: {references: true}
  en-ru_RU: {references: true}
  en-sr_Cyrl_RS: {references: true}
  en-uk_UA: {references: true}
  en-zh_CN: {references: true}
  ja-zh_CN: {references: true}
  en-bn_BD: {references: false, humeval: false}
  en-de_DE: {references: false, humeval: false}
  en-el_GR: {references: false, humeval: false}
  en-fa_IR: {references: false, humeval: false}
  en-hi_IN: {references: false, humeval: false}
  en-id_ID: {references: false, humeval: false}
  en-kn_IN: {references: false, humeval: false}
  en-lt_LT: {references: false, humeval: false}
  en-mr_IN: {references: false, humeval: false}
  en-ro_RO: {references: false, humeval: false}
  en-sr_Latn_RS: {references: false, humeval: false}
  en-sv_SE: {references: false, humeval: false}
  en-th_TH: {references: false, humeval: false}
  en-tr_TR: {references: false, humeval: false}
  en-vi_VN: {references: false, humeval: false}
