#include "passes/remove_unused.h"

#include <unordered_set>

#include "ir/walk.h"

namespace pyxc::passes {
namespace {

class Reachability {
 public:
  explicit Reachability(const ir::Module& module) {
    for (const auto& function : module.functions) functions_.emplace(function->cname, function.get());
    for (const ir::Global& global : module.globals) globals_.emplace(global.cname, &global);
    for (const ir::Include& include : module.includes) reach(include.verbatim);
    for (const auto& function : module.functions) {
      if (function->is_exported) reach(function->cname);
    }
    for (const ir::Global& global : module.globals) {
      if (global.is_exported) reach(global.cname);
    }
    while (!pending_.empty()) {
      const std::string name = std::move(pending_.back());
      pending_.pop_back();
      if (const auto found = functions_.find(name); found != functions_.end()) visit(*found->second);
      const auto found = globals_.find(name);
      if (found != globals_.end() && found->second->initialiser) visit(*found->second->initialiser);
    }
  }

  bool is_reached(const std::string& name) const { return reached_.contains(name); }

 private:
  void reach(std::string_view c_text) {
    for (const std::string_view name : ir::identifiers(c_text)) {
      if (reached_.emplace(name).second) pending_.emplace_back(name);
    }
  }

  void visit(const ir::Initialiser& initialiser) {
    if (initialiser.scalar && initialiser.scalar->kind == ir::Operand::Kind::Symbol) reach(initialiser.scalar->text);
    for (const ir::Initialiser& item : initialiser.items) visit(item);
  }

  void visit(const ir::Function& function) {
    ir::for_each_c_text(function.body, [this](const std::string& text) { reach(text); });
  }

  std::unordered_map<std::string, const ir::Function*> functions_;
  std::unordered_map<std::string, const ir::Global*> globals_;
  std::unordered_set<std::string> reached_;
  std::vector<std::string> pending_;
};

}  // namespace

void remove_unused(ir::Module& module) {
  const Reachability reachability(module);
  std::erase_if(module.functions, [&](const auto& function) { return !reachability.is_reached(function->cname); });
  std::erase_if(module.globals, [&](const ir::Global& global) { return !reachability.is_reached(global.cname); });
}

}  // namespace pyxc::passes
