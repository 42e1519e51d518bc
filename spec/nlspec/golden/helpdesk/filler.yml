'0':
  balanced: 0.8263062945
  content: 0.7916666667
  length: 6.3333333333
  precision: 0.704022089
  recall: 1.0
'2':
  balanced: 0.671812786
  content: 0.7916666667
  length: 8.3333333333
  precision: 0.5058118155
  recall: 1.0
'4':
  balanced: 0.5732085344
  content: 0.7916666667
  length: 10.3333333333
  precision: 0.4017465398
  recall: 1.0
'8':
  balanced: 0.4469531268
  content: 0.7916666667
  length: 14.3333333333
  precision: 0.2877911379
  recall: 1.0
generator:
  balanced: 0.0
  content: 0.9666666667
  length: 3.0
  precision: 0.0
  recall: 0.0
