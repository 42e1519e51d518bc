'25':
  kind: network
  summary: offline, Wi-Fi drops
  text: offline, Wi-Fi drops, called twice
'40':
  kind: hardware
  summary: screen flickers
  text: screen flickers
