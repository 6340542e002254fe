"a" 'b' """c"""
"\x41\101\n\q\
continued"
"\xe9", "é", "\u00e9", u"\ud800\U0001F600"
b"\xff\u0041", rb"\n", r"\""
f"a{b}c{{d}}" "e" f"{g!r:>{width}.{precision}}"
f"{a = }{b=:3}{c=!s}"
f"{d["key"]}{f"{e}"}{a != b}{(lambda: 1)}{x:=5}"
rf"\n{a}\{b}"
f"""{
    a  # a comment
}"""
t"a{b!r:c}" t"d"
