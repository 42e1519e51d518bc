document:
  baseline: 0.442
  best: 1.0
  difference: 0.558
entity:
  baseline: 0.0
  best: 0.6778593914
  difference: 0.6778593914
overlap:
  baseline: 1.0
  best: 1.0
  difference: 0.0
token:
  baseline: 0.3969742814
  best: 0.8378214826
  difference: 0.4408472012
