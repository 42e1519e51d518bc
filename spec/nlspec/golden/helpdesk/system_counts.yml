A:
  gold_spans: 120
  hits: 94
  marked_tokens: 547
  right_documents: 113
  right_tokens: 683
  spans: 118
B:
  gold_spans: 120
  hits: 79
  marked_tokens: 579
  right_documents: 116
  right_tokens: 659
  spans: 125
C:
  gold_spans: 120
  hits: 61
  marked_tokens: 336
  right_documents: 120
  right_tokens: 585
  spans: 120
D:
  gold_spans: 120
  hits: 19
  marked_tokens: 760
  right_documents: 54
  right_tokens: 260
  spans: 120
