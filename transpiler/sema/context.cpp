#include "sema/context.h"

#include <algorithm>
#include <cctype>

namespace pyxc::sema {
namespace {

struct LastCopies : std::map<std::string, int> {};  // for each stem of a C name, the number that it was last given

}  // namespace

const syntax::Expr* Decorators::mark(const std::string& name) const {
  const auto found = marks.find(name);
  return found == marks.end() ? nullptr : found->second;
}

Entity* Scope::find(std::string_view name) const {
  const auto found = names.find(name);
  return found == names.end() ? nullptr : found->second;
}

Scope& Scope::module() {
  Scope* scope = this;
  while (scope->parent != nullptr) scope = scope->parent;
  return *scope;
}

bool Scope::has_future(std::string_view feature) {
  const std::vector<std::string>& features = module().future_imports;
  return std::find(features.begin(), features.end(), feature) != features.end();
}

Context::Context(checked::Module& module, const Options& options, const SourceManager& sources, Loader& loader,
                 Diagnostics& diagnostics, Remarks& remarks)
    : module(module),
      types(module.types),
      options(options),
      sources(sources),
      loader(loader),
      diagnostics(diagnostics),
      remarks(remarks) {}

Diagnostic& Context::report(Diagnostic diagnostic) {
  return muted > 0 ? discarded_ : diagnostics.add(std::move(diagnostic));
}

Expr* Context::failed(Loc loc) { return module.own(Expr{.kind = ExprKind::Error, .loc = loc, .type = types.error}); }

Expr* Context::unsupported(Loc loc, std::string_view what) {
  return fail(Diag::Unsupported, loc, "{} is not supported yet", what);
}

std::string Context::unique_cname(std::string_view prefix, std::string_view name) {
  // Runs of underscores collapse, which leaves "__" free for the suffixes that later layers add.
  std::string stem(prefix);
  for (const char each : name) {
    if (std::isalnum(static_cast<unsigned char>(each)) != 0) {
      stem += each;
    } else if (!stem.ends_with('_')) {
      stem += '_';
    }
  }
  if (cnames.insert(stem).second) return stem;
  int& copy = part<LastCopies>().try_emplace(stem, 1).first->second;
  std::string candidate;
  do {
    candidate = stem + std::to_string(++copy);
  } while (!cnames.insert(candidate).second);
  return candidate;
}

}  // namespace pyxc::sema
