A:
  document: 0.9416666667
  entity: 0.7899159664
  overlap: 0.9472222222
  token: 0.8986842105
B:
  document: 0.9666666667
  entity: 0.6448979592
  overlap: 0.984077381
  token: 0.8671052632
C:
  document: 1.0
  entity: 0.5083333333
  overlap: 0.7502654521
  token: 0.7697368421
D:
  document: 0.45
  entity: 0.1583333333
  overlap: 1.0
  token: 0.3421052632
