'0':
  balanced: 0.7776876963
  content: 0.744
  length: 6.61
  precision: 0.6362430403
  recall: 1.0
'2':
  balanced: 0.6380684679
  content: 0.744
  length: 8.61
  precision: 0.468502603
  recall: 1.0
'4':
  balanced: 0.5454019131
  content: 0.744
  length: 10.61
  precision: 0.3749502478
  recall: 1.0
'8':
  balanced: 0.4252072324
  content: 0.744
  length: 14.61
  precision: 0.2700083726
  recall: 1.0
generator:
  balanced: 0.0684268366
  content: 0.932
  length: 3.0
  precision: 0.076
  recall: 0.0622261905
