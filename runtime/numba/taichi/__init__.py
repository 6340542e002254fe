"""The group of the interface that `import taichi` gives a compiled module. `taichi_namespace` is its root."""
