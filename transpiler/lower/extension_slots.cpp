// The slot functions of an extension type. Each passes its arguments on to a helper of pyxc/slots.h or
// pyxc/extension.h, with the type and the places of the special methods concerned.
#include "lower/extension_slots.h"

#include <algorithm>

namespace pyxc::lower {
namespace {

// A signature is the result and then the parameters: o object, i int, n Py_ssize_t, p another pointer, v void.
struct SlotRow {
  const char* member;
  const char* helper;
  const char* signature;
  const char* method;
  const char* second_method = nullptr;
};

constexpr SlotRow kSlotRows[] = {
    {"ht_type.tp_repr", "unary", "oo", "__repr__"},
    {"ht_type.tp_str", "unary", "oo", "__str__"},
    {"ht_type.tp_hash", "hash", "no", "__hash__"},
    {"ht_type.tp_call", "call", "oooo", "__call__"},
    {"ht_type.tp_iter", "unary", "oo", "__iter__"},
    {"ht_type.tp_iternext", "unary", "oo", "__next__"},
    {"ht_type.tp_setattro", "set_attribute", "iooo", "__setattr__", "__delattr__"},
    {"ht_type.tp_descr_get", "descriptor_get", "oooo", "__get__"},
    {"ht_type.tp_descr_set", "descriptor_set", "iooo", "__set__", "__delete__"},
    {"ht_type.tp_richcompare", "rich_compare", "oooi", "__richcmp__"},
    {"as_async.am_await", "unary", "oo", "__await__"},
    {"as_async.am_aiter", "unary", "oo", "__aiter__"},
    {"as_async.am_anext", "unary", "oo", "__anext__"},
    {"as_number.nb_negative", "unary", "oo", "__neg__"},
    {"as_number.nb_positive", "unary", "oo", "__pos__"},
    {"as_number.nb_absolute", "unary", "oo", "__abs__"},
    {"as_number.nb_invert", "unary", "oo", "__invert__"},
    {"as_number.nb_bool", "truth", "io", "__bool__"},
    {"as_number.nb_int", "unary", "oo", "__int__"},
    {"as_number.nb_float", "unary", "oo", "__float__"},
    {"as_number.nb_index", "unary", "oo", "__index__"},
    {"as_sequence.sq_length", "length", "no", "__len__"},
    {"as_sequence.sq_item", "item", "oon", "__getitem__"},
    {"as_sequence.sq_ass_item", "assign_item", "iono", "__setitem__", "__delitem__"},
    {"as_sequence.sq_contains", "contains", "ioo", "__contains__"},
    {"as_mapping.mp_length", "length", "no", "__len__"},
    {"as_mapping.mp_subscript", "binary", "ooo", "__getitem__"},
    {"as_mapping.mp_ass_subscript", "assign_subscript", "iooo", "__setitem__", "__delitem__"},
};

// The stem of the methods' names, and that of the slots'.
constexpr std::pair<const char*, const char*> kOperatorRows[] = {
    {"add", "add"},
    {"sub", "subtract"},
    {"mul", "multiply"},
    {"matmul", "matrix_multiply"},
    {"mod", "remainder"},
    {"truediv", "true_divide"},
    {"floordiv", "floor_divide"},
    {"divmod", "divmod"},
    {"pow", "power"},
    {"lshift", "lshift"},
    {"rshift", "rshift"},
    {"and", "and"},
    {"or", "or"},
    {"xor", "xor"},
};

class SlotMaker {
 public:
  SlotMaker(ModuleContext& module, const checked::ExtensionType& type) : module_(module), type_(type) {}

  std::vector<TypeSlot> make_all() {
    add_life_cycle();
    for (const auto& [member, function] : type_.c_slots) slots_.push_back({member, function->cname});
    for (const SlotRow& row : kSlotRows) add_row(row);
    for (const auto& [method, slot] : kOperatorRows) add_operator(method, slot);
    if (defines_any({"__getattribute__", "__getattr__"})) {
      add("ht_type.tp_getattro", "pyxc_slot_get_attribute", "ooo", {self()});
    }
    if (defines_any({"__lt__", "__le__", "__eq__", "__ne__", "__gt__", "__ge__"}) || type_.total_ordering) {
      add("ht_type.tp_richcompare", "pyxc_slot_compare", "oooi", {self()});
    }
    if (type_.get_buffer != nullptr) {
      add("as_buffer.bf_getbuffer", "pyxc_slot_get_buffer", "iopi",
          {untyped_address(module_, type_.get_buffer->cname)});
    }
    if (type_.release_buffer != nullptr) {
      add("as_buffer.bf_releasebuffer", "pyxc_slot_release_buffer", "vop",
          {untyped_address(module_, type_.release_buffer->cname)});
    }
    return std::move(slots_);
  }

 private:
  Operand self() const { return untyped_address(module_, "&" + type_.cname); }
  Operand place_of(const std::string& method) const { return ir::integer(module_.types.int_, type_.special(method)); }
  bool defines_any(std::initializer_list<const char*> methods) const {
    return std::any_of(methods.begin(), methods.end(),
                       [this](const char* each) { return each != nullptr && type_.special(each) >= 0; });
  }

  TypeRef type_of(char letter) const {
    const types::Context& types = module_.types;
    switch (letter) {
      case 'o': return types.raw_object;
      case 'i': return types.int_;
      case 'n': return types.ssize;
      case 'p': return types.void_pointer;
      default: return types.void_;
    }
  }

  // The values are plain pointers and integers to the IR, so it adds no reference counts or error checks.
  void add(const std::string& member, const std::string& helper, std::string_view letters,
           std::vector<Operand> leading) {
    types::Signature signature{.result = type_of(letters[0])};
    for (const char letter : letters.substr(1)) signature.parameters.push_back({"", type_of(letter)});
    const std::string cname = type_.cname + "_" + member.substr(member.find('.') + 1);
    ir::Function& function = module_.add_function(cname, module_.types.function(signature), type_.loc);
    ir::Builder builder(module_.types, function);
    for (const ir::SlotId parameter : function.parameters) leading.push_back(builder.load(parameter));
    const Operand result = builder.call_c(helper, signature.result, std::move(leading));
    if (letters[0] == 'v') {
      builder.return_();
    } else {
      builder.return_(result);
    }
    slots_.push_back({member, cname});
  }

  void add_life_cycle() {
    add("ht_type.tp_new", "pyxc_instance_new", "opoo", {self()});
    add("ht_type.tp_dealloc", "pyxc_instance_dealloc", "vo", {self()});
    if (defines_any({"__init__"})) add("ht_type.tp_init", "pyxc_instance_init", "iooo", {self()});
    if (defines_any({"__del__"})) add("ht_type.tp_finalize", "pyxc_instance_finalize", "vo", {self()});
    if (!type_.is_collected) return;
    add("ht_type.tp_traverse", "pyxc_instance_traverse", "iopp", {self()});
    if (!type_.no_gc_clear) add("ht_type.tp_clear", "pyxc_instance_clear", "io", {self()});
  }

  void add_row(const SlotRow& row) {
    if (!defines_any({row.method, row.second_method})) return;
    const auto takes_any_key = [this](const char* method) {
      return defines_any({method}) && !type_.indexed_by_position.contains(method);
    };
    if (std::string_view(row.member).ends_with("subscript") && !takes_any_key(row.method) &&
        !takes_any_key(row.second_method))
      return;
    std::vector<Operand> leading{self(), place_of(row.method)};
    if (row.second_method != nullptr) leading.push_back(place_of(row.second_method));
    add(row.member, std::string("pyxc_slot_") + row.helper, row.signature, std::move(leading));
  }

  void add_operator(const std::string& method, const std::string& slot) {
    const bool is_power = method == "pow";
    const char* letters = is_power ? "oooo" : "ooo";
    const char* direct = is_power ? "pyxc_slot_ternary" : "pyxc_slot_binary";
    const std::string forward = "__" + method + "__";
    const std::string reflected = "__r" + method + "__";
    const std::string in_place = "__i" + method + "__";
    if (type_.has_c_api_operators) {
      if (type_.special(forward) >= 0) add("as_number.nb_" + slot, direct, letters, {self(), place_of(forward)});
    } else if (defines_any({forward.c_str(), reflected.c_str()})) {
      const Operand offset = ir::symbol(module_.types.size, "offsetof(PyNumberMethods, nb_" + slot + ")");
      add("as_number.nb_" + slot, is_power ? "pyxc_slot_operator_general" : "pyxc_slot_operator", letters,
          {self(), place_of(forward), place_of(reflected), offset});
    }
    if (type_.special(in_place) >= 0)
      add("as_number.nb_inplace_" + slot, direct, letters, {self(), place_of(in_place)});
  }

  ModuleContext& module_;
  const checked::ExtensionType& type_;
  std::vector<TypeSlot> slots_;
};

}  // namespace

std::vector<TypeSlot> add_slot_functions(ModuleContext& module, const checked::ExtensionType& type) {
  return SlotMaker(module, type).make_all();
}

}  // namespace pyxc::lower
