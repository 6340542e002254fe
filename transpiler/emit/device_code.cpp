// Prints device code: its functions as on the host, then an entry for each kernel in the macros of the dialect.
#include "ir/device_code.h"

#include <fmt/core.h>

#include "emit/definitions.h"
#include "emit/emit.h"
#include "emit/function_printer.h"
#include "emit/literals.h"

namespace pyxc::emit {
namespace {

void print_kernel_entry(const ir::DeviceKernel& kernel, Writer& out) {
  std::string parameters;
  std::string arguments = "&thread";
  for (const ir::DeviceKernel::Parameter& each : kernel.parameters) {
    parameters += each.axes < 0 ? variable_declaration(each.type, each.name)
                                : fmt::format("PYXC_ARRAY({}, {})", each.axes, each.name);
    parameters += ", ";
    arguments += ", " + (each.axes < 0 ? each.name : fmt::format("PYXC_LOCATED({})", each.name));
  }
  out.line("");
  out.open(fmt::format("PYXC_KERNEL {}({}PYXC_LAUNCH_PARAMETERS)", kernel.name, parameters));
  out.line(fmt::format("PYXC_BEGIN_THREAD(thread, {:d});", kernel.has_spaces));
  out.line(fmt::format("{}({});", kernel.callee, arguments));
  out.line("PYXC_END_THREAD(thread);");
  out.close();
}

}  // namespace

Output emit_device_code(const ir::DeviceCode& code) {
  SourceTable sources = code.sources;
  Writer out;
  print_type_definitions(code.types, out);
  // Each function comes after those that it calls.
  for (const auto& function : code.module.functions) {
    out.line("");
    FunctionPrinter(*function, sources, true).print_definition(out);
  }
  std::string names;
  for (const ir::DeviceKernel& kernel : code.kernels) {
    print_kernel_entry(kernel, out);
    names += fmt::format("{}PYXC_LISTED({})", names.empty() ? "" : " ", kernel.name);
  }
  out.line("");
  out.line(fmt::format("PYXC_KERNELS({})", names));
  return out.finish(nullptr);
}

}  // namespace pyxc::emit
