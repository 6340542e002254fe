# distutils: libraries = z
"""zlib, with no declarations: pyxc reads them from its header."""

from "zlib.h" cimport Z_FINISH, Z_OK, Z_STREAM_END, crc32, deflate, deflateBound, deflateEnd, deflateInit, z_stream
cimport "zlib.h" as z
from libc.string cimport memset


def checksum(bytes data):
    """
    >>> hex(checksum(b"123456789"))
    '0xcbf43926'
    """
    return crc32(0, data, len(data))


def compress(bytes data, int level=6):
    """
    >>> import zlib
    >>> zlib.decompress(compress(b"spam" * 1000)) == b"spam" * 1000
    True
    >>> compress(b"", 99)
    Traceback (most recent call last):
    ValueError: zlib refuses level 99
    """
    cdef z_stream stream
    cdef int status
    memset(&stream, 0, sizeof(stream))
    if deflateInit(&stream, level) != Z_OK:
        raise ValueError(f"zlib refuses level {level}")
    try:
        packed = bytearray(deflateBound(&stream, len(data)))
        stream.next_in = data
        stream.avail_in = len(data)
        stream.next_out = packed
        stream.avail_out = len(packed)
        with nogil:
            status = deflate(&stream, Z_FINISH)
        if status != Z_STREAM_END:
            raise RuntimeError(z.zError(status).decode())
        return bytes(packed[: stream.total_out])
    finally:
        deflateEnd(&stream)


def decompress(bytes packed, z.uLongf size):
    """
    >>> decompress(compress(b"eggs" * 3), 12)
    b'eggseggseggs'
    >>> decompress(b"not deflated", 12)
    Traceback (most recent call last):
    ValueError: data error
    """
    data = bytearray(size)
    status = z.uncompress(data, &size, packed, len(packed))
    if status != z.Z_OK:
        raise ValueError(z.zError(status).decode())
    return bytes(data[:size])


def header_version():
    """
    >>> header_version().startswith("1.")
    True
    """
    return z.ZLIB_VERSION.decode()
