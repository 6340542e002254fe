#include "passes/remove_unused.h"

#include <bitset>
#include <unordered_map>
#include <utility>

#include "ir/walk.h"

namespace pyxc::passes {
namespace {

class Reachability {
 public:
  explicit Reachability(const ir::Module& module) {
    definitions_.reserve(module.functions.size() + module.globals.size());
    for (const auto& function : module.functions) definitions_[function->cname].function = function.get();
    for (const ir::Global& global : module.globals) {
      Definition& definition = definitions_[global.cname];
      if (global.initialiser) definition.initialiser = &*global.initialiser;
    }
    for (const auto& [name, definition] : definitions_) sketches_.set(sketch_of(name));
    for (const ir::Include& include : module.includes) reach(include.verbatim);
    for (const auto& function : module.functions) {
      if (function->is_exported) reach(function->cname);
    }
    for (const ir::Global& global : module.globals) {
      if (global.is_exported) reach(global.cname);
    }
    while (!pending_.empty()) {
      const Definition& definition = *pending_.back();
      pending_.pop_back();
      if (definition.function != nullptr) visit(*definition.function);
      if (definition.initialiser != nullptr) visit(*definition.initialiser);
    }
  }

  bool is_reached(const std::string& name) const { return definitions_.find(name)->second.is_reached; }

 private:
  struct Definition {
    const ir::Function* function = nullptr;
    const ir::Initialiser* initialiser = nullptr;
    bool is_reached = false;
  };

  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  // Most words name something of the runtime. This rules those out for less than a look-up costs.
  static constexpr size_t kSketches = size_t{1} << 16U;
  static size_t sketch_of(std::string_view name) {
    if (name.empty()) return 0;
    size_t sketch = name.size();
    for (const char each : {name.front(), name[name.size() / 2], name.back()})
      sketch = sketch * 37 + static_cast<unsigned char>(each);
    return sketch % kSketches;
  }

  void reach(std::string_view c_text) {
    ir::for_each_identifier(c_text, [this](std::string_view name) {
      if (!sketches_[sketch_of(name)]) return;
      const auto found = definitions_.find(name);
      if (found != definitions_.end() && !std::exchange(found->second.is_reached, true))
        pending_.push_back(&found->second);
    });
  }

  void visit(const ir::Initialiser& initialiser) {
    if (initialiser.scalar && initialiser.scalar->kind == ir::Operand::Kind::Symbol) reach(initialiser.scalar->text);
    for (const ir::Initialiser& item : initialiser.items) visit(item);
  }

  void visit(const ir::Function& function) {
    ir::for_each_c_text(function.body, [this](const std::string& text) { reach(text); });
  }

  std::unordered_map<std::string, Definition, NameHash, std::equal_to<>> definitions_;
  std::bitset<kSketches> sketches_;
  std::vector<const Definition*> pending_;
};

}  // namespace

void remove_unused(ir::Module& module) {
  const Reachability reachability(module);
  std::erase_if(module.functions, [&](const auto& function) { return !reachability.is_reached(function->cname); });
  std::erase_if(module.globals, [&](const ir::Global& global) { return !reachability.is_reached(global.cname); });
}

}  // namespace pyxc::passes
