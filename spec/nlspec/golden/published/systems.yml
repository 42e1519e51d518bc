A:
  document: 0.832
  entity: 0.6778593914
  overlap: 0.8422595238
  token: 0.8136157337
B:
  document: 0.932
  entity: 0.6035613871
  overlap: 0.969347619
  token: 0.8378214826
C:
  document: 1.0
  entity: 0.4
  overlap: 0.6901404762
  token: 0.7618759455
D:
  document: 0.442
  entity: 0.092
  overlap: 1.0
  token: 0.2732223903
