copy:
  balanced: 0.7776876963
  bigram_balanced: 0.7265485906
  content: 0.744
  length: 6.61
  precision: 0.6362430403
  recall: 1.0
first:
  balanced: 0.8166664084
  bigram_balanced: 0.7576280161
  content: 1.0
  length: 2.412
  precision: 1.0
  recall: 0.6901404762
generator:
  balanced: 0.0684268366
  bigram_balanced: 0.0114014599
  content: 0.932
  length: 3.0
  precision: 0.076
  recall: 0.0622261905
selector:
  balanced: 0.9444889127
  bigram_balanced: 0.9311617254
  content: 0.744
  length: 4.602
  precision: 0.8948166667
  recall: 1.0
