#include "sim/ptx/library/library.hpp"

#include <fmt/core.h>

#include <array>

#include "sim/ptx/device_services.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/library/printouts.hpp"
#include "sim/ptx/operations/expansion.hpp"
#include "sim/ptx/operations/names.hpp"

namespace uvasim::ptx {
namespace {

/// One lane's part in a step. The first source is the warp's index.
struct Call : Lane {
  u64 operator[](std::size_t place) const { return source(1 + place); }
  DeviceServices* services() const { return context.memory->services; }

  u64 thread() const { return source(0) * warp_size + index; }
  Printouts& printouts() const { return *context.memory->printouts; }
  Printout& printout() const { return printouts().by_thread[thread()].text; }

  void give_wanted() const {
    Printouts::Entry& entry = printouts().by_thread[thread()];
    if (!printouts().charge(entry)) {
      fail(FaultKind::out_of_memory,
           "the resident threads and what they are printing need more than 2 GiB");
    }
    const std::optional<u64> address = entry.text.wanted();
    give(address.value_or(0));
    give(address ? 1 : 0, 1);
  }
};

void begin_printf(const Call& call) {
  call.printout() = Printout::of_printf(call[0], call[1]);
  call.give_wanted();
}

void begin_assertion(const Call& call) {
  call.printout() = Printout::of_strings({call[0], call[1], call[2]});
  call.give_wanted();
}

void take_byte(const Call& call) {
  if (call.printout().wanted()) call.printout().take(static_cast<char>(call[0]));
  call.give_wanted();
}

void finish_printf(const Call& call) {
  if (call.services() != nullptr) call.services()->print(call.printout().formatted());
  call.give(static_cast<u64>(call.printout().argument_count()));
  call.printouts().erase(call.thread());
}

void finish_assertion(const Instruction& step, Context& context, LaneMask lanes) {
  std::string first;
  for_each_bit(lanes, [&](unsigned lane) {
    const Call call{{step, context, lane}};
    const Printout& text = call.printout();
    const std::string line =
        fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.",
                    text.string(1), static_cast<u32>(call[0]), text.string(2), call[1], call[2],
                    call[3], call[4], call[5], call[6], text.string(0));
    if (call.services() != nullptr) call.services()->report_assertion(line + '\n');
    if (first.empty()) first = line;
  });
  throw WarpFault{FaultKind::trap, step.index, first_lane(lanes), first};
}

void allocate(const Call& call) {
  DeviceServices* const services = call.services();
  call.give(services != nullptr ? services->allocate(std::max<u64>(call[0], 1)).value_or(0) : 0);
}

void release(const Call& call) {
  if (call[0] == 0 || (call.services() != nullptr && call.services()->release(call[0]))) return;
  call.fail(
      FaultKind::illegal_address,
      fmt::format("free of {:#x}, which malloc did not give or which is already free", call[0]),
      call[0]);
}

template <void (*Act)(const Call&)>
void for_each_call(const Instruction& step, Context& context, LaneMask lanes) {
  for_each_bit(lanes, [&](unsigned lane) { Act({{step, context, lane}}); });
}

template <Handler Body>
constexpr Opcode service{"service", "", "", "", Cost::service, rare_handler<Body>, Effect::service};

void add_step(Expansion& code, const Opcode& step, std::vector<Operand> results,
              std::vector<Operand> sources) {
  sources.insert(sources.begin(), Operand::of(Special::warpid));
  code.add(step, std::move(results), std::move(sources));
}

/// The lanes stay together, so that they print in order.
void add_reading(Expansion& code, const Opcode& begin, std::vector<Operand> sources) {
  const Operand address = code.temporary(Width::double_word);
  const Operand wanted = code.temporary(Width::predicate);
  const Operand byte = code.compute("mov.b32", {Operand::word(0)});
  add_step(code, begin, {address, wanted}, std::move(sources));
  const std::uint32_t loop = code.here();
  code.add("ld.u8", {byte}, {address}).guard = wanted;
  add_step(code, service<for_each_call<take_byte>>, {address, wanted}, {byte});
  code.repeat_while(code.compute("vote.any.pred", {wanted}), loop);
}

/// What the call takes on an H100, for one thread, beyond the steps here.
void add_delay(Expansion& code, u32 nanoseconds) {
  code.add("nanosleep.u32", {}, {Operand::word(nanoseconds)}).mode.variant = 1;
}

using Values = std::vector<Operand>;

void write_printf(Expansion& code, const Values& in, const Values& out) {
  add_reading(code, service<for_each_call<begin_printf>>, in);
  add_step(code, service<for_each_call<finish_printf>>, out, {});
  add_delay(code, 20'000);
}

void write_assertion(Expansion& code, const Values& in, const Values& /*out*/) {
  add_reading(code, service<for_each_call<begin_assertion>>, {in[0], in[1], in[3]});
  Values sources{in[2]};
  for (const Special index : {Special::ctaid_x, Special::ctaid_y, Special::ctaid_z, Special::tid_x,
                              Special::tid_y, Special::tid_z}) {
    sources.push_back(Operand::of(index));
  }
  add_step(code, service<finish_assertion>, {}, sources);
}

void write_malloc(Expansion& code, const Values& in, const Values& out) {
  code.names().function().uses_heap = true;
  add_step(code, service<for_each_call<allocate>>, out, in);
  add_delay(code, 7'500);
}

/// Another SM may be given the block at once, so the thread's writes to it must be complete.
void write_free(Expansion& code, const Values& in, const Values& /*out*/) {
  code.names().function().uses_heap = true;
  code.add("fence.gpu", {}, {});
  add_step(code, service<for_each_call<release>>, {}, in);
  add_delay(code, 6'000);
}

struct Entry {
  std::string_view name;
  std::uint32_t results;
  std::uint32_t parameters;
  void (*write)(Expansion& code, const Values& in, const Values& out);
};

constexpr std::array<Entry, 4> entries{{{"vprintf", 1, 2, write_printf},
                                        {assertion_function, 0, 5, write_assertion},
                                        {"malloc", 1, 1, write_malloc},
                                        {"free", 0, 1, write_free}}};

void add_transfer(Expansion& code, const Transfer& transfer, const Operand& value, bool loads) {
  const Operand frame = code.names().frame();
  Operation& access =
      loads ? code.add("ld.b32", {value}, {frame}) : code.add("st.b32", {}, {frame, value});
  access.mode.space = StateSpace::argument;
  access.mode.type = transfer.bytes == 8 ? Type::b64 : Type::b32;
  access.offset = transfer.place;
}

}  // namespace

void provide_library(syntax::Module& module) {
  const auto is_value = [](const syntax::Declaration& parameter) {
    return parameter.space == StateSpace::param &&
           (parameter.bytes() == 4 || parameter.bytes() == 8);
  };
  for (const Entry& entry : entries) {
    const auto found = module.function_index.find(entry.name);
    if (found == module.function_index.end()) continue;
    syntax::Function& function = module.functions[found->second];
    function.is_provided = !function.is_defined && !function.is_kernel &&
                           function.name == entry.name && function.result_count == entry.results &&
                           function.parameter_count == entry.parameters &&
                           std::ranges::all_of(function.variables, is_value);
    if (!function.is_provided) continue;
    function.is_defined = true;
    function.end = function.position;
  }
}

void write_library_function(std::string_view name, Expansion& code) {
  const Signature& signature = code.names().function().signature;
  const auto register_for = [&](const Transfer& transfer) {
    return code.temporary(transfer.bytes == 8 ? Width::double_word : Width::word);
  };
  Values in;
  Values out;
  for (const Transfer& parameter : signature.parameters) {
    add_transfer(code, parameter, in.emplace_back(register_for(parameter)), true);
  }
  for (const Transfer& result : signature.results) out.push_back(register_for(result));
  std::ranges::find(entries, name, &Entry::name)->write(code, in, out);
  if (!out.empty()) add_transfer(code, signature.results[0], out[0], false);
}

}  // namespace uvasim::ptx
