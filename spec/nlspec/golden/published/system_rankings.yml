document: C > B > A > D
entity: A > B > C > D
overlap: D > B > A > C
token: B > A > C > D
