copy:
  content_passes: 372
  matched_bigrams: 1493
  matched_tokens: 1993
  recall_below_one: 0
  tokens: 3305
first:
  content_passes: 500
  matched_bigrams: 706
  matched_tokens: 1206
  recall_below_one: 300
  tokens: 1206
generator:
  content_passes: 466
  matched_bigrams: 11
  matched_tokens: 114
  recall_below_one: 496
  tokens: 1500
selector:
  content_passes: 372
  matched_bigrams: 1493
  matched_tokens: 1993
  recall_below_one: 0
  tokens: 2301
