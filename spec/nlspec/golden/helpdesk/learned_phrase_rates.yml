Wi-Fi drops: 0.675
account is locked: 0.8888888889
annex: 0.0
badge rejected: 1.0
battery will not charge: 0.9512195122
called twice: 0.0
cannot log in: 0.8846153846
code never arrives: 0.88
fan is loud: 0.8636363636
first floor: 0.0
forgot the PIN: 1.0
no rights to the folder: 0.8
no rush: 0.0
offline: 0.775
paper jam: 0.9117647059
password expired: 0.96
screen flickers: 0.976744186
screen is dusty: 0.0
since Monday: 0.0
user was polite: 0.0
