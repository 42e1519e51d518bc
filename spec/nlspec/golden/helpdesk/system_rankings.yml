document: C > B > A > D
entity: A > B > C > D
overlap: D > B > A > C
token: A > B > C > D
