project('spread', 'c', meson_version: '>=1.1')

py = import('python').find_installation(pure: false)

# ---- Once in a project
pyxc = find_program('pyxc')
pyxc_python = ['--python', py.full_path()]
pyxc_tools = {'CC': ' '.join(meson.get_compiler('c').cmd_array()), 'CFLAGS': ' '.join(get_option('c_args'))}
pyxc_flags = {}
foreach kind : ['cflags', 'ldflags']
  printed = run_command(pyxc, 'runtime', pyxc_python, '--print', kind, env: pyxc_tools, check: true)
  pyxc_flags += {kind: printed.stdout().strip().split('\n')}
endforeach
pyxc_dep = declare_dependency(
  compile_args: pyxc_flags['cflags'],
  link_args: pyxc_flags['ldflags'],
  link_with: custom_target(
    output: 'libpyxc_runtime.a',
    command: [pyxc, 'runtime', pyxc_python, '-o', '@OUTPUT@'],
    env: pyxc_tools,
  ),
)
pyxc_c = generator(
  pyxc,
  output: '@BASENAME@.c',
  depfile: '@BASENAME@.c.d',
  arguments: ['translate', '-q', '@INPUT@', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@EXTRA_ARGS@'] + pyxc_python,
)

# ---- For each module
py.extension_module(
  '_spread',
  pyxc_c.process('src/spread_meson/_spread.pyx'),
  dependencies: pyxc_dep,
  subdir: 'spread_meson',
  install: true,
)

py.install_sources('src/spread_meson/__init__.py', subdir: 'spread_meson')
