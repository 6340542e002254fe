// pyxc._native: the driver's commands for Python. The package's __init__.py gives them their public shape.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "driver/cache.h"
#include "driver/commands.h"
#include "driver/installation.h"

namespace py = pybind11;
using pyxc::driver::Message;
using pyxc::driver::Options;
using pyxc::driver::Outcome;

namespace {

// Paths, and the compiler messages that quote them, need not be UTF-8.
py::str decoded(const std::string& bytes) {
  PyObject* text = PyUnicode_DecodeFSDefaultAndSize(bytes.data(), static_cast<Py_ssize_t>(bytes.size()));
  if (text == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(text);
}

template <typename Record>
auto text_of(std::string Record::*field) {
  return [field](const Record& record) { return decoded(record.*field); };
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  namespace driver = pyxc::driver;
  py::class_<Options>(module, "Options")
      .def(py::init<>())
      .def_readwrite("output", &Options::output)
      .def_readwrite("python", &Options::python)
      .def_readwrite("module_name", &Options::module_name)
      .def_readwrite("include_folders", &Options::include_folders)
      .def_readwrite("library_folders", &Options::library_folders)
      .def_readwrite("libraries", &Options::libraries)
      .def_readwrite("devices", &Options::devices)
      .def_readwrite("macros", &Options::macros)
      .def_readwrite("directives", &Options::directives)
      .def_readwrite("without_objects", &Options::without_objects)
      .def_readwrite("jobs", &Options::jobs)
      .def_readwrite("cplus", &Options::cplus)
      .def_property(
          "native_cpu", [](const Options& options) { return options.cpu == driver::Cpu::Native; },
          [](Options& options, bool native) { options.cpu = native ? driver::Cpu::Native : driver::Cpu::Portable; })
      .def_readwrite("strict", &Options::strict)
      .def_readwrite("type_stubs", &Options::type_stubs)
      .def_readwrite("debug", &Options::debug)
      .def_readwrite("line_tables", &Options::line_tables)
      .def_readwrite("profile", &Options::profile)
      .def_readwrite("force", &Options::force);
  py::class_<Message>(module, "Message")
      .def_readonly("is_error", &Message::is_error)
      .def_readonly("name", &Message::name)
      .def_property_readonly("file", text_of(&Message::file))
      .def_readonly("line", &Message::line)
      .def_readonly("column", &Message::column)
      .def_property_readonly("message", text_of(&Message::message))
      .def_property_readonly("hint", text_of(&Message::hint))
      .def_property_readonly("rendered", text_of(&Message::rendered));
  py::class_<Outcome>(module, "Outcome")
      .def_property_readonly("source", text_of(&Outcome::source))
      .def_property_readonly("module", text_of(&Outcome::module))
      .def_property_readonly("output", text_of(&Outcome::output))
      .def_readonly("from_cache", &Outcome::from_cache)
      .def_readonly("messages", &Outcome::messages);

  module.def("version", &driver::version);
  module.def("stand_in_folder", [] { return decoded(driver::find_installation().stand_in.string()); });
  module.def("workspace", [](const std::string& key) { return decoded(driver::Cache().workspace(key).string()); });
  module.def("directive_problem", &driver::directive_problem);
  module.def(
      "build",
      [](const driver::Sources& sources, const Options& options) { return driver::build(sources, options, {}); },
      py::call_guard<py::gil_scoped_release>());
  module.def(
      "check",
      [](const driver::Sources& sources, const Options& options) { return driver::check(sources, options, {}); },
      py::call_guard<py::gil_scoped_release>());
  module.def(
      "annotate",
      [](const std::string& source, bool as_json, Options options) {
        options.output = "-";
        std::string text;
        const auto format = as_json ? driver::ReportFormat::Json : driver::ReportFormat::Html;
        driver::Outcomes outcomes = driver::annotate(source, format, options, {}, text);
        return std::pair(std::move(outcomes), std::move(text));
      },
      py::call_guard<py::gil_scoped_release>());
}
