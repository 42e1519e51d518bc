A:
  gold_spans: 500
  hits: 323
  marked_tokens: 1897
  right_documents: 416
  right_tokens: 2689
  spans: 453
B:
  gold_spans: 500
  hits: 322
  marked_tokens: 2301
  right_documents: 466
  right_tokens: 2769
  spans: 567
C:
  gold_spans: 500
  hits: 200
  marked_tokens: 1206
  right_documents: 500
  right_tokens: 2518
  spans: 500
D:
  gold_spans: 500
  hits: 46
  marked_tokens: 3305
  right_documents: 221
  right_tokens: 903
  spans: 500
