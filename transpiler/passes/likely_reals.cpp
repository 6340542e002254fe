#include "passes/likely_reals.h"

#include "ir/builder.h"
#include "ir/walk.h"
#include "passes/tagged_forms.h"

namespace pyxc::passes {
namespace {

// The nodes are the values, and after them the slots.
class RealGuesser {
 public:
  explicit RealGuesser(const ir::Function& function)
      : function_(function), nodes_(function.values.size() + function.slots.size()) {}

  std::vector<bool> run() {
    ir::for_each_instruction(function_.body, [this](const ir::Instruction& instruction) {
      if (const TaggedForm* form = find_tagged_form(instruction)) note_call(instruction, *form);
      if (instruction.place && ir::is_whole_slot(*instruction.place)) note_access(instruction);
    });
    spread(reals_, Guess::Real, {&Node::copies, &Node::results});
    spread(integers_, Guess::Integer, {&Node::copies});
    for (size_t node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].guess == Guess::Real) reals_.push_back(node);
    }
    spread(reals_, Guess::Real, {&Node::copies, &Node::results, &Node::operands});
    std::vector<bool> is_real;
    for (size_t value = 0; value < function_.values.size(); ++value)
      is_real.push_back(nodes_[value].guess == Guess::Real);
    return is_real;
  }

 private:
  enum class Guess : uint8_t { None, Real, Integer };
  using Nodes = std::vector<size_t>;
  struct Node {
    Guess guess = Guess::None;
    Nodes copies, results, operands;
  };

  static bool is_object_value(const ir::Operand& operand) {
    return operand.kind == ir::Operand::Kind::Value && operand.type->is_object();
  }

  void note_access(const ir::Instruction& access) {
    const bool is_store = access.op == ir::Op::Store && is_object_value(access.operands[0]);
    const size_t value = is_store ? access.operands[0].value : access.result;
    if (value == ir::kNone || !function_.values[value]->is_object()) return;
    const size_t slot = function_.values.size() + access.place->slot;
    nodes_[value].copies.push_back(slot);
    nodes_[slot].copies.push_back(value);
  }

  void note_call(const ir::Instruction& call, const TaggedForm& form) {
    if (call.result == ir::kNone) return;
    if (form.hint == TaggedHint::GivesReal) reals_.push_back(call.result);
    if (form.hint == TaggedHint::Integers && form.result == TaggedResult::Number) integers_.push_back(call.result);
    for (size_t index = 0; index < form.roles.size(); ++index) {
      const ir::Operand& operand = call.operands[index + 1];
      if (form.has_reals && operand.type->is(types::Kind::Float)) reals_.push_back(call.result);
      if (!is_object_value(operand) || form.roles[index] == TaggedRole::Unchanged) continue;
      if (form.hint == TaggedHint::Integers && form.roles[index] != TaggedRole::Keeps)
        integers_.push_back(operand.value);
      if (!form.has_reals) continue;
      nodes_[operand.value].results.push_back(call.result);
      // The operands of a division are ints as often as not.
      if (form.hint != TaggedHint::GivesReal) nodes_[call.result].operands.push_back(operand.value);
    }
  }

  // From the nodes of `pending`, which it empties, along these kinds of edge to nodes that have no guess yet.
  void spread(Nodes& pending, Guess guess, std::initializer_list<Nodes Node::*> edges) {
    std::erase_if(pending,
                  [&](size_t node) { return nodes_[node].guess != Guess::None && nodes_[node].guess != guess; });
    for (const size_t node : pending) nodes_[node].guess = guess;
    while (!pending.empty()) {
      const Node& node = nodes_[pending.back()];
      pending.pop_back();
      for (const auto kind : edges) {
        for (const size_t next : node.*kind) {
          if (nodes_[next].guess != Guess::None) continue;
          nodes_[next].guess = guess;
          pending.push_back(next);
        }
      }
    }
  }

  const ir::Function& function_;
  std::vector<Node> nodes_;
  Nodes reals_, integers_;
};

}  // namespace

std::vector<bool> find_likely_reals(const ir::Function& function) { return RealGuesser(function).run(); }

}  // namespace pyxc::passes
