'25':
  kind: unreachable
  summary: bodrum katina inilemedi, abone evde degildi
  text: bodrum katina inilemedi, abone evde degildi, sayac cami kirik, bahce icinde
'40':
  kind: ordinary
  summary: vanada sorun yok, gostergede rakam net
  text: vanada sorun yok, gostergede rakam net, sayac durmus, kuzey hatti
