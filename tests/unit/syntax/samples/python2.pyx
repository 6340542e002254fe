# cython: language_level=2, boundscheck = False
# distutils: libraries = m z
print
print a, b,
print >>stream, (a, b)
exec code in a, b
exec(code, a)
`a` <> 0777L
raise A, b, c
try: pass
except A, b: pass
"\u0041", ur"\u0041\n"
async = await
