"""The group of the interface that only a module that uses devices links. `cuda` is its root.

`device_native` is runtime/src/devices.
"""
