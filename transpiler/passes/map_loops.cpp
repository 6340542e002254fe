// A reduction along the innermost loop runs in blocks, and keeps one partial result for each lane of a vector. One
// across that loop takes a strip of columns at a time, whose partial results stay in the cache.
#include "passes/map_loops.h"

#include "passes/reducers.h"

namespace pyxc::passes {
namespace {

using ir::Operand;
using types::Binary;
using State = ReducerArithmetic::State;

constexpr int64_t kRunOfSum = 16;  // as many as NumPy's pairwise sum adds one after another
constexpr int64_t kStripWidth = 512;
constexpr int64_t kBlockBeforeSettling = 1024;
constexpr int64_t kVectorsWorthSearching = 4;  // merging lanes that keep places takes about as long as these do

// The slots that hold a State, or an array of them.
class StateSlots {
 public:
  StateSlots(ir::Builder& builder, const State& like, const char* name, int64_t length = 0) : builder_(builder) {
    for (const Operand& part : like) {
      slots_.push_back(builder.new_slot(length == 0 ? part.type : builder.types.array(part.type, length), name));
    }
  }

  State load(const std::optional<Operand>& index = {}) const {
    State state;
    for (const ir::SlotId slot : slots_) state.push_back(builder_.load(place(slot, index)));
    return state;
  }

  void store(const State& state, const std::optional<Operand>& index = {}) const {
    for (size_t part = 0; part < slots_.size(); ++part) builder_.store(place(slots_[part], index), state[part]);
  }

 private:
  ir::Place place(ir::SlotId slot, const std::optional<Operand>& index) const {
    return index ? ir::index(builder_.slot(slot), *index) : builder_.slot(slot);
  }

  ir::Builder& builder_;
  std::vector<ir::SlotId> slots_;
};

class NestBuilder {
 public:
  NestBuilder(ir::Builder& builder, const ir::Function& source, const MapPlan& plan, const MapFrame& frame,
              ir::Substitution captured, LoopStyle style)
      : builder_(builder),
        source_(source),
        plan_(plan),
        frame_(frame),
        captured_(std::move(captured)),
        style_(style),
        innermost_(plan.loop_count() - 1),
        length_(frame.extents.back()),
        arithmetic_(builder, ir::reducer_of(ir::output_of(plan.map)), plan.body.back().operands[0].type->unqualified) {}

  void run() {
    size_t first_reduced = 0;
    while (first_reduced < innermost_ && !plan_.is_reduced(first_reduced)) ++first_reduced;
    nest(0, first_reduced, {frame_.addresses, number(0)}, [&](const Row& row) {
      if (!plan_.is_reduction()) {
        repeat(length_, independence(), [&](const Operand& index) { output(row, index, compute(row, index)); });
      } else if (plan_.is_reduced(innermost_)) {
        reduce_rows(row, first_reduced);
      } else {
        reduce_columns(row, first_reduced);
      }
    });
  }

 private:
  // Where each stream starts the innermost loop, and how many such rows were reduced before.
  struct Row {
    std::vector<Operand> addresses;
    Operand count;
  };
  using IndexBody = std::function<void(const Operand&)>;

  Operand number(int64_t value) const { return ir::integer(builder_.types.ssize, value); }
  Operand add(const Operand& a, const Operand& b) { return ir::size_arithmetic(builder_, Binary::Add, a, b); }
  Operand multiply(const Operand& a, const Operand& b) { return ir::size_arithmetic(builder_, Binary::Multiply, a, b); }
  uint32_t independence() const { return style_.vector_bytes != 0 ? ir::kIndependent : 0U; }

  void repeat(const Operand& count, uint32_t flags, const IndexBody& body) {
    builder_.for_(
        number(0), builder_.cast(builder_.types.ulonglong, count), number(1),
        [&](ir::Label /*loop*/, const Operand& index) { body(index); }, flags);
  }

  // Covers the innermost axis with pieces of at most `width`. The body is given the loop, a start and a length.
  void in_pieces(int64_t width, const std::function<void(ir::Label, const Operand&, const Operand&)>& body) {
    const Operand pieces = builder_.binary(Binary::DivideC, builder_.cast(builder_.types.ulonglong, add(length_, number(width - 1))),
                                           ir::integer(builder_.types.ulonglong, width));
    builder_.for_(number(0), pieces, number(1), [&](ir::Label loop, const Operand& piece) {
      const Operand start = multiply(piece, number(width));
      body(loop, start, builder_.binary(Binary::Minimum, builder_.binary(Binary::Subtract, length_, start), number(width)));
    });
  }

  void nest(size_t loop, size_t end, const Row& row, const std::function<void(const Row&)>& body) {
    if (loop == end) return body(row);
    repeat(frame_.extents[loop], 0, [&](const Operand& index) {
      Row next{{}, plan_.is_reduced(loop) ? add(multiply(row.count, frame_.extents[loop]), index) : row.count};
      for (size_t stream = 0; stream < row.addresses.size(); ++stream) {
        next.addresses.push_back(add(row.addresses[stream], multiply(index, frame_.strides[stream][loop])));
      }
      nest(loop + 1, end, next, body);
    });
  }

  // In bytes, from the start of the row.
  Operand offset_of(size_t stream, const Operand& index) {
    const Stream& walked = plan_.streams[stream];
    if (walked.step == Stream::Step::None) return number(0);
    if (walked.step == Stream::Step::Any || style_.vector_bytes == 0) return multiply(index, frame_.strides[stream].back());
    return walked.element == nullptr ? index : multiply(index, ir::size_of(builder_.types.ssize, walked.element));
  }

  ir::Place element_at(const Row& row, size_t stream, const Operand& index) {
    types::Context& types = builder_.types;
    const Operand start = builder_.cast(types.pointer(types.char_), row.addresses[stream]);
    const Operand address = builder_.binary(Binary::PointerAdd, start, offset_of(stream, index));
    return ir::deref(ir::operand_place(builder_.cast(types.pointer(plan_.streams[stream].element), address)));
  }

  // Appends a copy of the body, and gives its number.
  Operand compute(const Row& row, const Operand& index) {
    ir::Substitution renaming = captured_;
    for (size_t stream = 1; stream < plan_.streams.size(); ++stream) {
      for (const Stream::Reading& reading : plan_.streams[stream].readings) {
        const Operand displaced = add(index, number(reading.displacement));
        renaming.values[reading.value] = plan_.streams[stream].element == nullptr
                                             ? add(row.addresses[stream], offset_of(stream, displaced))
                                             : builder_.load(element_at(row, stream, displaced));
      }
    }
    return ir::append_copy(builder_, source_, plan_.body, renaming);
  }

  void output(const Row& row, const Operand& index, const Operand& result) {
    builder_.store(element_at(row, 0, index), result);
  }

  // ---- Along the innermost loop

  void take(const StateSlots& state, const std::optional<Operand>& lane, const Row& row, const Operand& index) {
    const Operand item = compute(row, index);
    const Operand place = add(multiply(row.count, length_), index);
    state.store(arithmetic_.step(state.load(lane), item, place), lane);
  }

  int64_t lane_count() const {
    if (style_.vector_bytes == 0 || !arithmetic_.needs_lanes()) return 0;
    return style_.vector_bytes * 8 / plan_.body.back().operands[0].type->bits;
  }

  State reduce_in_lanes(const Row& row, const Operand& start, const Operand& vectors) {
    const int64_t count = lane_count();
    const uint32_t flags = ir::kIndependent | ir::kRolled;
    const StateSlots lanes(builder_, arithmetic_.empty_partial(), "lanes", count);
    repeat(number(count), flags, [&](const Operand& lane) { lanes.store(arithmetic_.empty_partial(), lane); });
    repeat(vectors, 0, [&](const Operand& vector) {
      const Operand first = add(start, multiply(vector, number(count)));
      repeat(number(count), flags, [&](const Operand& lane) { take(lanes, lane, row, add(first, lane)); });
    });
    for (int64_t half = count / 2; half > 1; half /= 2) {
      repeat(number(half), flags, [&](const Operand& lane) {
        const State lower = lanes.load(lane);
        lanes.store(arithmetic_.merge(lower, lanes.load(add(lane, number(half)))), lane);
      });
    }
    const State lower = lanes.load(number(0));
    return arithmetic_.merge(lower, lanes.load(number(1)));
  }

  State reduce_block(const Row& row, const Operand& start, const Operand& length) {
    const StateSlots partial(builder_, arithmetic_.empty_partial(), "partial");
    partial.store(arithmetic_.empty_partial());
    Operand done = number(0);
    if (const int64_t lanes = lane_count(); lanes != 0) {
      const int64_t fewest = arithmetic_.empty_partial().size() > 1 ? kVectorsWorthSearching * lanes : lanes;
      const Operand is_long = builder_.binary(Binary::GreaterEqual, length, number(fewest));
      done = builder_.binary(Binary::And, length, number(-lanes));
      builder_.if_(is_long, [&] {
        partial.store(reduce_in_lanes(row, start, builder_.binary(Binary::DivideC, length, number(lanes))));
      });
      if (fewest != lanes) done = builder_.select(is_long, done, number(0));
    }
    const Operand rest = add(start, done);
    repeat(ir::size_arithmetic(builder_, Binary::Subtract, length, done), 0,
           [&](const Operand& index) { take(partial, {}, row, add(rest, index)); });
    return partial.load();
  }

  void reduce_row(const StateSlots& total, const Row& row) {
    const auto fold = [&](const State& partial) { total.store(arithmetic_.fold(total.load(), partial)); };
    const bool is_sum = arithmetic_.is_rounded_sum() && !style_.is_short;
    const bool settles = arithmetic_.can_settle() && !style_.is_short && !plan_.facts.is_ordered();
    if (is_sum && lane_count() == 0) {
      repeat(length_, 0, [&](const Operand& index) { fold({compute(row, index)}); });
    } else if (is_sum || settles) {
      in_pieces(is_sum ? kRunOfSum * lane_count() : kBlockBeforeSettling,
                [&](ir::Label loop, const Operand& start, const Operand& length) {
                  if (settles) builder_.if_(arithmetic_.is_settled(total.load()), [&] { builder_.break_(loop); });
                  fold(reduce_block(row, start, length));
                });
    } else if (lane_count() != 0) {
      fold(reduce_block(row, number(0), length_));
    } else {
      repeat(length_, 0, [&](const Operand& index) { take(total, {}, row, index); });
    }
  }

  void reduce_rows(const Row& first, size_t first_reduced) {
    const State empty = style_.is_short ? arithmetic_.empty_partial() : arithmetic_.empty_total();
    const StateSlots total(builder_, empty, "total");
    total.store(empty);
    nest(first_reduced, innermost_, first, [&](const Row& row) { reduce_row(total, row); });
    output(first, number(0), arithmetic_.finish(total.load()));
  }

  // ---- Across the innermost loop

  void reduce_columns(const Row& first, size_t first_reduced) {
    const StateSlots partials(builder_, arithmetic_.empty_partial(), "partials", kStripWidth);
    std::optional<StateSlots> totals;
    if (arithmetic_.is_rounded_sum()) totals.emplace(builder_, arithmetic_.empty_total(), "totals", kStripWidth);
    const auto folded = [&](const Operand& column) {
      const State partial = partials.load(column);
      return totals ? arithmetic_.fold(totals->load(column), partial) : partial;
    };
    in_pieces(kStripWidth, [&](ir::Label /*loop*/, const Operand& start, const Operand& width) {
      const auto each_column = [&](const IndexBody& body) { repeat(width, independence(), body); };
      each_column([&](const Operand& column) {
        partials.store(arithmetic_.empty_partial(), column);
        if (totals) totals->store(arithmetic_.empty_total(), column);
      });
      nest(first_reduced, innermost_, first, [&](const Row& row) {
        each_column([&](const Operand& column) {
          const Operand item = compute(row, add(start, column));
          partials.store(arithmetic_.step(partials.load(column), item, row.count), column);
        });
        if (!totals) return;
        const Operand in_run = builder_.binary(Binary::And, row.count, number(kRunOfSum - 1));
        builder_.if_(builder_.binary(Binary::Equal, in_run, number(kRunOfSum - 1)), [&] {
          each_column([&](const Operand& column) {
            totals->store(folded(column), column);
            partials.store(arithmetic_.empty_partial(), column);
          });
        });
      });
      each_column([&](const Operand& column) {
        const Operand result = arithmetic_.finish(folded(column));
        output(first, add(start, column), result);
      });
    });
  }

  ir::Builder& builder_;
  const ir::Function& source_;
  const MapPlan& plan_;
  const MapFrame& frame_;
  ir::Substitution captured_;
  LoopStyle style_;
  size_t innermost_;
  Operand length_;
  ReducerArithmetic arithmetic_;
};

}  // namespace

void build_map_loops(ir::Builder& builder, const ir::Function& source, const MapPlan& plan, const MapFrame& frame,
                     ir::Substitution captured, LoopStyle style) {
  NestBuilder(builder, source, plan, frame, std::move(captured), style).run();
}

Operand combine_partial_results(ir::Builder& builder, const MapPlan& plan, ir::SlotId slot, const Operand& count) {
  ReducerArithmetic arithmetic(builder, ir::reducer_of(ir::output_of(plan.map)), plan.streams[0].element);
  const StateSlots total(builder, arithmetic.empty_total(), "");
  total.store(arithmetic.empty_total());
  const ir::TypeRef size = builder.types.ssize;
  builder.for_(ir::integer(size, 0), builder.cast(builder.types.ulonglong, count), ir::integer(size, 1),
               [&](ir::Label /*loop*/, const Operand& part) {
                 const State so_far = total.load();
                 const Operand partial = builder.load(ir::deref(ir::operand_place(
                     builder.binary(Binary::PointerAdd, builder.load(slot), part))));
                 total.store(arithmetic.fold(so_far, {partial}));
               });
  return arithmetic.finish(total.load());
}

}  // namespace pyxc::passes
