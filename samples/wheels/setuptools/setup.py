from pyxc.setuptools import cythonize
from setuptools import setup

setup(ext_modules=cythonize("src/**/*.pyx"))
