// The types of the items of `[]`, `{}` and `[0]`, which follow from what is added later.
//
// Each such display is a *site*, with an unknown for each type that it needs. Adding an item settles the unknown, or
// widens what it was settled as, and the instance starts again. A container's type names an unknown only until that is
// settled, so widening has to work out which site made the container.
#include <algorithm>

#include "sema/kernels/containers.h"
#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {
namespace {
namespace item_inference {

struct Site {
  std::vector<TypeRef> unknowns;
  TypeRef type = nullptr;      // of the container, when it was last resolved
  std::set<uint32_t> handles;  // the temporaries that have held it
  std::set<Loc> additions;     // that changed its type
};

struct Sites {
  std::map<const Instance*, std::map<std::string, Site>> by_instance;
};

std::map<std::string, Site>& current_sites(Context& cx) { return cx.part<Sites>().by_instance[current_instance(cx)]; }

bool is_unknown(Context& cx, TypeRef type) { return structure_of(cx, type, "unknown") != nullptr; }

bool mentions(Context& cx, TypeRef type, TypeRef sought) {
  const Structure* structure = structure_of(cx, type);
  if (type == sought || structure == nullptr) return type == sought;
  if (structure->family == "type") return mentions(cx, structure->argument, sought);
  return std::any_of(structure->members.begin(), structure->members.end(),
                     [&](TypeRef member) { return mentions(cx, member, sought); });
}

[[noreturn]] void retype(Context& cx, Site& site, const std::vector<TypeRef>& arguments, Loc loc) {
  Attempt* attempt = machine(cx).attempt;
  const bool holds_itself =
      std::any_of(arguments.begin(), arguments.end(), [&](TypeRef each) { return mentions(cx, each, site.type); });
  if (attempt == nullptr || holds_itself) reject(loc, "the type of these items cannot be inferred");
  // What was inferred from the old type is inferred again.
  const auto is_outdated = [&](const auto& entry) { return mentions(cx, entry.second, site.type); };
  std::erase_if(attempt->settled, is_outdated);
  std::erase_if(attempt->pinned_types, is_outdated);
  for (size_t index = 0; index < arguments.size(); ++index) attempt->settled[site.unknowns[index]] = arguments[index];
  site.additions.insert(loc);
  throw Restart{};
}

// Null if the container is not from a site, or if that cannot be told. `container` is null if only its type is known.
Site* site_of(Context& cx, TypeRef type, const Expr* container, Loc loc) {
  const Container parts = container_of(cx, type).value();
  const Expr* handle =
      container != nullptr && container->kind == ExprKind::Aggregate ? container->operands[0] : nullptr;
  std::vector<Site*> candidates;
  for (auto& [place, site] : current_sites(cx)) {
    if (site.type != type) continue;
    const bool is_same_handle =
        handle != nullptr && handle->kind == ExprKind::Temporary && site.handles.contains(handle->number);
    if (is_same_handle || site.additions.contains(loc) || is_unknown(cx, parts.arguments[0])) return &site;
    candidates.push_back(&site);
  }
  // A wrong guess ends in an error, but for a typed container, to whose type an item is otherwise cast.
  return candidates.size() == 1 && handle == nullptr && !parts.is_typed ? candidates[0] : nullptr;
}

// A display in an inner function, or in an unrolled loop, is another site each time that its code is copied.
std::string place_of_display(Context& cx, Loc loc) {
  std::string place;
  const auto add = [&](Loc at) { place += fmt::format(" {}:{}:{}", at.file, at.line, at.column); };
  for (const Frame* frame : machine(cx).frames) {
    add(frame->site);
    for (const auto& [loop, turn] : frame->unrolled_turns) place += fmt::format(" {}", turn);
  }
  add(loc);
  return place;
}

// Takes the family, whether it is typed, and the items that it will start with.
Expr* inferred_container(Context& cx, const Call& call) {
  Container container{*text_of(cx, call.arguments[0]), call.arguments[1]->integer != 0};
  const size_t count = container.family == "dict" ? 2 : 1;
  const std::string place = place_of_display(cx, call.loc);
  Site& site = current_sites(cx)[place];
  site.unknowns.clear();
  for (size_t index = 0; index < count; ++index) {
    const TypeRef unknown =
        structure_type(cx, {.family = "unknown", .text = place, .integer = static_cast<int64_t>(index)});
    site.unknowns.push_back(unknown);
    Attempt* attempt = machine(cx).attempt;
    TypeRef type = attempt != nullptr && attempt->settled.contains(unknown) ? attempt->settled.at(unknown) : unknown;
    if (attempt != nullptr && type == unknown && call.arguments.size() == 2) attempt->has_unknowns = true;
    for (size_t position = 2 + index; position < call.arguments.size(); position += count) {
      const TypeRef item = stored_type(cx, call.arguments[position]->type);
      const TypeRef both = type == unknown ? item : unify(cx, type, item);
      if (both == nullptr) {
        reject_unsupported(call.loc, fmt::format("a {} in a kernel cannot hold both {} and {}", container.family,
                                                 describe(cx, type), describe(cx, item)));
      }
      type = both;
    }
    container.arguments.push_back(type);
  }
  const TypeRef type = container_type(cx, container);
  Expr* result = new_container(cx, type, call.loc);
  // The first items of a typed container fix its type.
  site.type = container.is_typed && call.arguments.size() > 2 ? nullptr : type;
  site.handles.insert(result->operands[0]->number);
  return result;
}

// Takes a container, and the types of the item, or of the key and the value, that it is about to be given.
Expr* admit(Context& cx, const Call& call) {
  const TypeRef type = call.arguments[0]->type;
  const Container container = container_of(cx, type).value();
  std::vector<TypeRef> wanted = container.arguments;
  for (size_t index = 0; index < wanted.size(); ++index) {
    const TypeRef given = stored_type(cx, named_type(cx, call.arguments[index + 1]));
    const TypeRef both = is_unknown(cx, wanted[index]) ? given : unify(cx, wanted[index], given);
    if (both == nullptr) reject(call.loc, fmt::format("{} cannot hold {}", describe(cx, type), describe(cx, given)));
    wanted[index] = both;
  }
  if (wanted == container.arguments) return none_value(cx, call.loc);
  if (Site* site = site_of(cx, type, call.arguments[0], call.loc)) retype(cx, *site, wanted, call.loc);
  // As in Numba, a declared type may cost an item its precision but not its fraction.
  const auto keeps_fraction = [](TypeRef held, TypeRef given) {
    return !held->is_integral() || !given->is(Kind::Float);
  };
  if (container.is_typed && !is_unknown(cx, container.arguments[0]) &&
      keeps_fraction(container.arguments.back(), named_type(cx, call.arguments.back()))) {
    return none_value(cx, call.loc);
  }
  reject_unsupported(call.loc,
                     fmt::format("this {} would have to hold {}", describe(cx, type), describe(cx, wanted.back())));
}

// An empty container that meets another takes its type.
Expr* adopt_type(Context& cx, TypeRef type, TypeRef other, Loc loc) {
  const auto container = container_of(cx, type);
  const auto model = container_of(cx, other);
  if (!container || !model || container->family != model->family || container->is_typed != model->is_typed) {
    return nullptr;
  }
  std::vector<TypeRef> wanted = model->arguments;
  for (size_t index = 0; index < wanted.size() && !is_unknown(cx, container->arguments[0]); ++index) {
    if (unify(cx, container->arguments[index], wanted[index]) != wanted[index]) return nullptr;
  }
  Site* site = site_of(cx, type, nullptr, {});
  if (site == nullptr) return nullptr;
  retype(cx, *site, wanted, loc);
}

}  // namespace item_inference
}  // namespace

void add_item_inference_intrinsics(Intrinsics& intrinsics) {
  intrinsics.functions.insert({
      {"intrinsics.inferred_container", item_inference::inferred_container},
      {"intrinsics.admit", item_inference::admit},
      {"conversion.unify",
       [](Context& cx, const Call& call) {
         return item_inference::adopt_type(cx, named_type(cx, call.arguments[0]), named_type(cx, call.arguments[1]),
                                           call.loc);
       }},
      {"conversion.convert",
       [](Context& cx, const Call& call) {
         return item_inference::adopt_type(cx, call.arguments[0]->type, named_type(cx, call.arguments[1]), call.loc);
       }},
  });
}

}  // namespace pyxc::sema::kernels
