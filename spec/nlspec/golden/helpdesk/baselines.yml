document:
  baseline: 0.45
  best: 1.0
  difference: 0.55
entity:
  baseline: 0.0
  best: 0.7899159664
  difference: 0.7899159664
overlap:
  baseline: 1.0
  best: 1.0
  difference: 0.0
token:
  baseline: 0.3276315789
  best: 0.8986842105
  difference: 0.5710526316
