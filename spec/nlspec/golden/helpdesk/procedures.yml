copy:
  balanced: 0.8263062945
  bigram_balanced: 0.7592786134
  content: 0.7916666667
  length: 6.3333333333
  precision: 0.704022089
  recall: 1.0
first:
  balanced: 0.8573161874
  bigram_balanced: 0.7605298062
  content: 1.0
  length: 2.8
  precision: 1.0
  recall: 0.7502654521
generator:
  balanced: 0.0
  bigram_balanced: 0.0
  content: 0.9666666667
  length: 3.0
  precision: 0.0
  recall: 0.0
selector:
  balanced: 0.9581907647
  bigram_balanced: 0.9126919789
  content: 0.7916666667
  length: 4.7916666667
  precision: 0.9197372535
  recall: 1.0
