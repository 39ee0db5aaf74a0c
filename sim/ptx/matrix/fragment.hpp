#pragma once

#include <algorithm>

#include "sim/ptx/operations/operation.hpp"

namespace uvasim::ptx {

/// How the lanes of a warp share one matrix of D = A * B + C, as an H100's do. Each four lanes
/// hold parts of the same lines: the rows of A, the columns of B, and usually the rows of C.
struct Fragment {
  enum class Role : std::uint8_t { a, b, accumulator };
  struct Place {
    unsigned line = 0;
    unsigned position = 0;  // along it
  };

  Fragment(Role role, MatrixShape shape, Type element)
      : type(element),
        per_register(std::max(32 / bits_of(element), 1U)),
        run(role == Role::accumulator ? 2 : per_register),
        // The chip computes m8n32 as the transpose of m32n8.
        lines_are_columns(role == Role::b || (role == Role::accumulator && shape.n == 32)),
        lines(lines_are_columns ? shape.n : shape.m),
        length(role != Role::accumulator ? shape.k
               : lines_are_columns       ? shape.m
                                         : shape.n),
        stacked(lines > 8 && (role != Role::b || lines == 32) ? 2 : 1) {}

  unsigned elements() const { return lines * length / simt::warp_size; }  // in each lane
  unsigned registers() const { return elements() / per_register; }

  /// Where a lane's first element is, and how far from that each of its others.
  Place start_of(unsigned lane) const { return {lane / 4, lane % 4 * run}; }
  Place step_to(unsigned element) const {
    const unsigned unit = element / run;
    const unsigned along = length / (4 * run);
    return {8 * (unit % stacked + unit / (stacked * along) * stacked),
            unit / stacked % along * 4 * run + element % run};
  }

  Type type;
  unsigned per_register;
  unsigned run;  // of adjacent elements in one lane
  bool lines_are_columns;
  unsigned lines;
  unsigned length;
  unsigned stacked;  // groups of eight lines that a lane goes through before it moves along them
};

/// From a modifier such as m16n8k16.
MatrixShape shape_of(const Operation& operation);

/// Adds the product whose types are in the mode, in the order D, A, B, C. A wmma fragment of halves
/// repeats its elements to fill eight registers.
void add_product(Operation written, Expansion& code);

/// The handler of a product whose operand lists are the fragments of D, and of A, B and C.
Handlers select_tensor_core(const Operation& product);

/// Expands mma.m8n8k4 of halves, whose fragments are like no others.
void add_quarter_products(Operation written, Expansion& code);

}  // namespace uvasim::ptx
