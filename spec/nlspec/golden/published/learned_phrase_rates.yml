abone bulunamadi: 0.8157894737
abone evde degildi: 0.725
adres bulunamadi: 0.8387096774
adres eksik: 0.8235294118
adres teyit edildi: 0.0
arac park halinde: 0.0
baglanti degistirilmis: 0.7906976744
baglantida degisiklik: 0.7272727273
bahce icinde: 0.0
bahce kapisi kapali: 0.7878787879
bahce kapisi kilitli: 0.8372093023
bati hatti: 0.0
bodrum katina inilemedi: 0.8775510204
bodrum kilitli: 0.9090909091
boru ek yeri yeni: 0.56
boruda yeni ek: 0.7
dogu hatti: 0.0
erisim saglanamadi: 0.8888888889
erisim yok: 0.8125
gosterge donmuyor: 0.8333333333
gosterge okunakli: 0.9402985075
gostergede hareket yok: 0.8055555556
gostergede rakam net: 0.9677419355
guney hatti: 0.0
hava yagisli: 0.0
ibre kilitli: 0.8125
ibre sabit kalmis: 0.8787878788
ikinci ziyaret: 0.0
kaldirim uzerinde: 0.0
kapak kirli: 0.0
kapak temiz: 0.9647058824
kapakta iz yok: 0.9545454545
kapi zili calismiyor: 0.756097561
kelepce gevsek: 0.6764705882
kelepcede gevseme: 0.625
kuzey hatti: 0.0
mekanizma takilmis: 0.7931034483
mekanizmada takilma: 0.8717948718
merkez hatti: 0.0
muhur izi var: 0.68
muhur kopmus: 0.6944444444
muhurde iz goruldu: 0.8846153846
muhurler kopuk: 0.5517241379
not kisa tutuldu: 0.0
okuma normal: 0.9295774648
okuma normaldi: 0.985915493
olcum tekrarlandi: 0.8953488372
olcumu yineledik: 0.9402985075
rakam okunmuyor: 0.7222222222
rakamlar silik: 0.8571428571
sayac calismiyor: 0.8780487805
sayac cami kirik: 0.7837837838
sayac durmus: 0.7941176471
sayac erisimi saglandi: 0.9830508475
sayac ters takilmis: 0.5925925926
sayaca erisildi: 0.9104477612
sayaci ters takmislar: 0.6551724138
sayacin cami catlak: 0.9189189189
vana kontrol edildi: 0.9358974359
vanada sorun yok: 0.9764705882
zil calismadi: 0.875
