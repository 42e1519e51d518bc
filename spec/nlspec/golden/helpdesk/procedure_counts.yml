copy:
  content_passes: 95
  matched_bigrams: 391
  matched_tokens: 511
  recall_below_one: 0
  tokens: 760
first:
  content_passes: 120
  matched_bigrams: 216
  matched_tokens: 336
  recall_below_one: 59
  tokens: 336
generator:
  content_passes: 116
  matched_bigrams: 0
  matched_tokens: 0
  recall_below_one: 120
  tokens: 360
selector:
  content_passes: 95
  matched_bigrams: 391
  matched_tokens: 511
  recall_below_one: 0
  tokens: 575
