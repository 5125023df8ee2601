"""Does what geometry_client.c does, through ctypes. Its argument is the shared library."""
import ctypes
import sys
from concurrent.futures import ThreadPoolExecutor


class Point(ctypes.Structure):
    _fields_ = [("x", ctypes.c_double), ("y", ctypes.c_double)]


class Box(ctypes.Structure):
    _fields_ = [("low", Point), ("high", Point)]


def main() -> None:
    geometry = ctypes.CDLL(sys.argv[1])
    geometry.area.restype = ctypes.c_double
    geometry.midpoint.restype = Point

    box = Box(Point(1.0, 2.0), Point(4.0, 6.0))
    middle = geometry.midpoint(box.low, box.high)
    print(geometry.area(box), middle.x, middle.y)

    lengths = (ctypes.c_int32 * 4)(3, 1, 3, 2)
    geometry.scaleAll(lengths, 4, 10)
    # The library must also allocate on a thread that it did not start.
    with ThreadPoolExecutor(1) as thread:
        distinct = thread.submit(geometry.countDistinct, lengths, 4).result()
    print(lengths[3], distinct, geometry.labelLength(120))


if __name__ == "__main__":
    main()
