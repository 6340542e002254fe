// A reduction along the innermost loop runs in blocks, and keeps one partial result for each lane of a vector. One
// across that loop takes a strip of columns at a time, whose partial results stay in the cache.
#include "passes/map_loops.h"

#include <algorithm>

#include "passes/reducers.h"

namespace pyxc::passes {
namespace {

using ir::Operand;
using types::Binary;
using State = ReducerArithmetic::State;

constexpr int64_t kRunOfSum = 16;  // as many as NumPy's pairwise sum adds one after another
constexpr int64_t kRunOfScalarSum = 8;
constexpr int64_t kStripWidth = 512;
constexpr int64_t kBlockOfSearch = 1024;
constexpr int64_t kVectorsOfTurn = 4;
constexpr int kCostliestRepeatedBody = 6;
constexpr int kCheapestPrefetchingBody = 60;
constexpr int64_t kFarthestPrefetch = 8192;  // elements
constexpr int64_t kCacheLine = 64;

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
        type_(plan.body.back().operands[0].type->unqualified),
        arithmetic_(builder, ir::reducer_of(ir::output_of(plan.map)), type_) {}

  void run() {
    size_t first_reduced = 0;
    while (first_reduced < innermost_ && !plan_.is_reduced(first_reduced)) ++first_reduced;
    const auto for_each_output = [&](const std::function<void(const Row&)>& body) {
      nest(0, first_reduced, {frame_.addresses, number(0)}, body);
    };
    const auto by_rows = [&] { for_each_output([&](const Row& row) { reduce_rows(row, first_reduced); }); };
    if (!plan_.is_reduction()) {
      for_each_output([&](const Row& row) { assign_row(row); });
    } else if (!plan_.is_reduced(innermost_)) {
      for_each_output([&](const Row& row) { reduce_columns(row, first_reduced); });
    } else if (arithmetic_.is_rounded_sum() && first_reduced == innermost_ && innermost_ != 0) {
      // Rows are often a single block, and keeping a total would take as long as they do.
      const auto by_blocks = [&] {
        for_each_output([&](const Row& row) { output(row, number(0), reduce_block(row, number(0), length_)[0]); });
      };
      builder_.if_(builder_.binary(Binary::LessEqual, length_, number(block_of_sum())), by_blocks, by_rows);
    } else {
      by_rows();
    }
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

  Operand piece_count(const Operand& length, int64_t width) {
    const ir::TypeRef count = builder_.types.ulonglong;
    return builder_.binary(Binary::DivideC, builder_.cast(count, add(length, number(width - 1))),
                           ir::integer(count, width));
  }

  // Covers the innermost axis with pieces of at most `width`. The body is given the loop, a start and a length.
  void in_pieces(int64_t width, const std::function<void(ir::Label, const Operand&, const Operand&)>& body) {
    builder_.for_(number(0), piece_count(length_, width), number(1), [&](ir::Label loop, const Operand& piece) {
      const Operand start = multiply(piece, number(width));
      body(loop, start,
           builder_.binary(Binary::Minimum, builder_.binary(Binary::Subtract, length_, start), number(width)));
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
    if (walked.step == Stream::Step::Any || style_.vector_bytes == 0)
      return multiply(index, frame_.strides[stream].back());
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

  // A slow loop over one row of a matrix is likely to be run on the next, and leaves memory idle, so it fetches that.
  void assign_row(const Row& row) {
    const auto assign = [&](const Operand& start, const Operand& length) {
      repeat(length, independence(), [&](const Operand& step) {
        const Operand index = add(start, step);
        output(row, index, compute(row, index));
      });
    };
    const auto is_row = [](const Stream& each) { return each.step == Stream::Step::Unit && each.indices.size() > 1; };
    const bool is_slow = style_.vector_bytes != 0 && innermost_ == 0 && plan_.facts.cost >= kCheapestPrefetchingBody;
    if (!is_slow || std::none_of(plan_.streams.begin(), plan_.streams.end(), is_row)) return assign(number(0), length_);
    const Operand distance = builder_.binary(Binary::Minimum, length_, number(kFarthestPrefetch));
    in_pieces(kCacheLine, [&](ir::Label /*loop*/, const Operand& start, const Operand& length) {
      for (size_t stream = 0; stream < plan_.streams.size(); ++stream) {
        if (!is_row(plan_.streams[stream])) continue;
        builder_.call_c("pyxc_prefetch_lines", builder_.types.void_,
                        {add(row.addresses[stream], offset_of(stream, add(start, distance))),
                         ir::size_of(builder_.types.ssize, plan_.streams[stream].element)});
      }
      assign(start, length);
    });
  }

  // ---- Along the innermost loop

  Operand place_of(const Row& row, const Operand& index) { return add(multiply(row.count, length_), index); }

  void take(const StateSlots& state, const Row& row, const Operand& index) {
    const Operand item = compute(row, index);
    state.store(arithmetic_.step(state.load(), item, place_of(row, index)));
  }

  int64_t lane_count() const {
    if (style_.vector_bytes == 0 || !arithmetic_.needs_lanes()) return 0;
    return style_.vector_bytes * 8 / type_->bits;
  }

  using Item = std::function<Operand(const Operand& index)>;
  using Starts = std::function<std::vector<Operand>(const Operand& turn)>;

  // Each turn takes the vectors that start where `starts_of` says. They are combined with each other first, so that a
  // turn waits for only one operation of the turn before.
  Operand reduce_in_lanes(ReducerArithmetic& arithmetic, const Operand& turns, const Starts& starts_of,
                          const Item& item_at) {
    const int64_t count = lane_count();
    const uint32_t flags = ir::kIndependent | ir::kRolled;
    const StateSlots lanes(builder_, arithmetic.empty_partial(), "lanes", count);
    const auto combine_into = [&](const Operand& lane, const Operand& taken) {
      lanes.store({arithmetic.combine(lanes.load(lane)[0], taken)}, lane);
    };
    repeat(number(count), flags, [&](const Operand& lane) { lanes.store(arithmetic.empty_partial(), lane); });
    repeat(turns, 0, [&](const Operand& turn) {
      const std::vector<Operand> starts = starts_of(turn);
      repeat(number(count), flags, [&](const Operand& lane) {
        Operand taken = item_at(add(starts[0], lane));
        for (size_t next = 1; next < starts.size(); ++next)
          taken = arithmetic.combine(taken, item_at(add(starts[next], lane)));
        combine_into(lane, taken);
      });
    });
    for (int64_t half = count / 2; half > 1; half /= 2) {
      repeat(number(half), flags,
             [&](const Operand& lane) { combine_into(lane, lanes.load(add(lane, number(half)))[0]); });
    }
    const Operand lower = lanes.load(number(0))[0];
    return arithmetic.combine(lower, lanes.load(number(1))[0]);
  }

  // Of at least one vector of items. An extreme may see a number twice, so the last vectors overlap and leave none
  // over.
  Operand find_extreme(types::Reducer reducer, ir::TypeRef type, const Operand& length, int64_t vectors,
                       const Item& item_at) {
    const int64_t lanes = lane_count();
    const Operand last = add(length, number(-lanes));
    const auto starts_of = [&](const Operand& turn) {
      std::vector<Operand> starts;
      for (int64_t vector = 0; vector < vectors; ++vector) {
        const Operand start = add(multiply(turn, number(vectors * lanes)), number(vector * lanes));
        starts.push_back(builder_.binary(Binary::Minimum, start, last));
      }
      return starts;
    };
    ReducerArithmetic arithmetic(builder_, reducer, type);
    return reduce_in_lanes(arithmetic, piece_count(length, vectors * lanes), starts_of, item_at);
  }

  int64_t vectors_of_turn() const { return plan_.facts.cost <= kCostliestRepeatedBody ? kVectorsOfTurn : 1; }

  // Finds the extreme of each block, and looks for its place only if it is the best so far.
  void find_place(const StateSlots& total, const Row& row) {
    types::Context& types = builder_.types;
    const ir::TypeRef place_type = type_->bits == 64   ? types.ssize
                                   : type_->bits == 32 ? types.int_
                                                       : types.scalar("short");
    const StateSlots block(builder_, {ir::zero(type_)}, "block", kBlockOfSearch);
    in_pieces(kBlockOfSearch, [&](ir::Label /*loop*/, const Operand& piece_start, const Operand& piece_length) {
      const Operand start = builder_.binary(Binary::Minimum, piece_start, add(length_, number(-lane_count())));
      const Operand length = builder_.binary(Binary::Maximum, piece_length, number(lane_count()));
      const auto extreme = arithmetic_.seeks_minimum() ? types::Reducer::Minimum : types::Reducer::Maximum;
      const Operand best = find_extreme(extreme, type_, length, vectors_of_turn(), [&](const Operand& index) {
        Operand item = compute(row, add(start, index));
        block.store({item}, index);
        return item;
      });
      builder_.if_(arithmetic_.is_better(best, total.load()[0]), [&] {
        const Operand place = find_extreme(types::Reducer::Minimum, place_type, length, 1, [&](const Operand& index) {
          const Operand item = block.load(index)[0];
          const Operand is_equal = builder_.binary(Binary::Equal, item, best);
          const Operand is_best = builder_.binary(Binary::Or, is_equal, builder_.binary(Binary::NotEqual, item, item));
          return builder_.select(is_best, builder_.cast(place_type, index), ir::integer(place_type, kBlockOfSearch));
        });
        total.store({best, place_of(row, add(start, builder_.cast(types.ssize, place)))});
      });
    });
  }

  void search_row(const StateSlots& total, const Row& row) {
    const auto search = [&] {
      const types::Reducer reducer = ir::reducer_of(ir::output_of(plan_.map));
      if (types::gives_place(reducer)) return find_place(total, row);
      const Operand best = find_extreme(reducer, type_, length_, vectors_of_turn(),
                                        [&](const Operand& index) { return compute(row, index); });
      total.store(arithmetic_.fold(total.load(), {best}));
    };
    builder_.if_(builder_.binary(Binary::GreaterEqual, length_, number(lane_count())), search,
                 [&] { repeat(length_, 0, [&](const Operand& index) { take(total, row, index); }); });
  }

  int64_t block_of_sum() const { return lane_count() == 0 ? kRunOfScalarSum : kRunOfSum * lane_count(); }

  State reduce_block(const Row& row, const Operand& start, const Operand& length) {
    const StateSlots partial(builder_, arithmetic_.empty_partial(), "partial");
    partial.store(arithmetic_.empty_partial());
    Operand rest = start;
    Operand left = length;
    if (const int64_t lanes = lane_count(); lanes != 0) {
      builder_.if_(builder_.binary(Binary::GreaterEqual, length, number(lanes)), [&] {
        const auto starts_of = [&](const Operand& turn) {
          return std::vector{add(start, multiply(turn, number(lanes)))};
        };
        partial.store({reduce_in_lanes(arithmetic_, builder_.binary(Binary::DivideC, length, number(lanes)), starts_of,
                                       [&](const Operand& index) { return compute(row, index); })});
      });
      rest = add(start, builder_.binary(Binary::And, length, number(-lanes)));
      left = builder_.binary(Binary::And, length, number(lanes - 1));
    }
    repeat(left, 0, [&](const Operand& index) { take(partial, row, add(rest, index)); });
    return partial.load();
  }

  void reduce_row(const StateSlots& total, const Row& row) {
    const auto fold = [&](const State& partial) { total.store(arithmetic_.fold(total.load(), partial)); };
    if (arithmetic_.is_rounded_sum() && !style_.is_short) {
      in_pieces(block_of_sum(), [&](ir::Label /*loop*/, const Operand& start, const Operand& length) {
        fold(reduce_block(row, start, length));
      });
    } else if (arithmetic_.can_settle() && !style_.is_short && !plan_.facts.is_ordered()) {
      in_pieces(kBlockOfSearch, [&](ir::Label loop, const Operand& start, const Operand& length) {
        builder_.if_(arithmetic_.is_settled(total.load()), [&] { builder_.break_(loop); });
        fold(reduce_block(row, start, length));
      });
    } else if (lane_count() != 0) {
      search_row(total, row);
    } else {
      repeat(length_, 0, [&](const Operand& index) { take(total, row, index); });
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
  ir::TypeRef type_;  // of the body's number
  ReducerArithmetic arithmetic_;
};

}  // namespace

void build_map_loops(ir::Builder& builder, const ir::Function& source, const MapPlan& plan, const MapFrame& frame,
                     ir::Substitution captured, LoopStyle style) {
  NestBuilder(builder, source, plan, frame, std::move(captured), style).run();
}

void build_staged_short_loop(ir::Builder& builder, const MapPlan& plan, const MapFrame& frame, int64_t longest) {
  types::Context& types = builder.types;
  const ir::TypeRef element = plan.streams[0].element;
  const Operand buffer = builder.load(builder.new_slot(types.array(element, longest)));
  MapPlan into_buffer = plan;
  into_buffer.streams[0].step = Stream::Step::Any;
  MapFrame staged = frame;
  staged.addresses[0] = builder.cast(types.ssize, buffer);
  staged.strides[0] = {ir::size_of(types.ssize, element)};
  build_map_loops(builder, builder.function, into_buffer, staged, {}, {.is_short = true});

  const Operand item = builder.new_value(element);
  MapPlan from_buffer = plan;
  from_buffer.streams = {plan.streams[0],
                         {.element = element, .step = Stream::Step::Any, .readings = {{item.value, 0}}}};
  from_buffer.body = {{.op = ir::Op::KeepAlive, .operands = {item}}};
  build_map_loops(builder, builder.function, from_buffer,
                  {frame.extents, {frame.addresses[0], staged.addresses[0]}, {frame.strides[0], staged.strides[0]}}, {},
                  {.is_short = true});
}

}  // namespace pyxc::passes
