#include "sim/ptx/operations/mnemonic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "sim/base/lookup.hpp"

namespace uvasim::ptx {
namespace {

using Suffixes = std::vector<std::string_view>;

// clang-format off
/// The instructions that have forms which the table lacks.
constexpr auto unsupported_opcodes = std::to_array<std::string_view>({
    "alloca", "clusterlaunchcontrol", "cp", "createpolicy", "istypep", "ldmatrix", "mbarrier", "mma",
    "multimem", "redux", "stackrestore", "stacksave", "stmatrix", "suld", "suq", "sured", "sust",
    "tcgen05", "tensormap", "tex", "tld4", "txq", "wmma"});

/// The modifiers and types of others that are PTX but not supported.
constexpr auto unsupported_suffixes = std::to_array<std::string_view>({
    "async", "bf16", "bf16x2", "bulk", "e2m1x2", "e2m1x4", "e2m3x2", "e2m3x4", "e3m2x2", "e3m2x4",
    "e4m3x4", "e5m2x4", "f16", "f16x2", "f32x2", "oob", "proxy", "rs", "s2", "s4", "s8x4",
    "tensormap", "u2", "u4", "u8x4", "ue8m0x2", "v2", "v4", "v8"});
// clang-format on

struct Group {
  Suffixes choices;
  bool optional = false;
};

/// A row of the opcode table with its patterns taken apart.
struct Form {
  const Opcode* opcode;
  std::vector<Group> modifiers;
  std::vector<Group> types;
};

std::vector<Group> groups_of(std::string_view pattern) {
  std::vector<Group> groups;
  for (const std::string_view group : split(pattern, ' ')) {
    groups.push_back({split(group.substr(0, group.find('?')), '|'), group.ends_with('?')});
  }
  return groups;
}

const std::map<std::string_view, std::vector<Form>>& forms_by_name() {
  static const auto forms = [] {
    std::map<std::string_view, std::vector<Form>> all;
    for (const Opcode& row : opcode_table()) {
      all[row.name].push_back({&row, groups_of(row.modifiers), groups_of(row.types)});
    }
    return all;
  }();
  return forms;
}

/// Types must come in order, but modifiers need not.
bool matches(const Form& form, const Suffixes& modifiers, const Suffixes& types) {
  const auto type_fits = [](const Group& group, std::string_view type) {
    return is_among(type, group.choices);
  };
  if (!std::ranges::equal(form.types, types, type_fits)) return false;
  Suffixes left = modifiers;
  for (const Group& group : form.modifiers) {
    const auto given = std::ranges::find_first_of(left, group.choices);
    if (given != left.end()) {
      left.erase(given);
    } else if (!group.optional) {
      return false;
    }
  }
  return left.empty();
}

void read_arithmetic_modifiers(Operation& operation) {
  Mode& mode = operation.mode;
  const unsigned rounding =
      operation.choice_among({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"});
  mode.rounding = static_cast<Rounding>(rounding % 4);
  mode.integral = rounding / 4 == 1;
  mode.combine = static_cast<Combine>(operation.choice_among({"or", "and", "xor"}) % 3);
  mode.flush = operation.has("ftz");
  mode.saturate = operation.has("sat");
  mode.finite = operation.has("satfinite");
  mode.relu = operation.has("relu");
  mode.keep_nan = operation.has("NaN");
  mode.xor_sign = operation.has("xorsign");
  mode.wrap = operation.has("wrap");
}

simt::AtomicType atomic_type_of(Type type) {
  switch (element_of(type)) {
    case Type::f16: return simt::AtomicType::f16;
    case Type::bf16: return simt::AtomicType::bf16;
    case Type::b128: return simt::AtomicType::b128;
    case Type::b16: return simt::AtomicType::u16;
    case Type::s32: return simt::AtomicType::s32;
    case Type::s64: return simt::AtomicType::s64;
    case Type::f32: return simt::AtomicType::f32;
    case Type::f64: return simt::AtomicType::f64;
    default: return bytes_of(type) == 8 ? simt::AtomicType::u64 : simt::AtomicType::u32;
  }
}

void read_memory_modifiers(Operation& operation) {
  Mode& mode = operation.mode;
  for (const std::string_view word : operation.modifiers) {
    mode.space = state_space_named(word).value_or(mode.space);
  }
  if (operation.has("v2")) mode.vector = 2;
  if (operation.has("v4")) mode.vector = 4;

  if (operation.effect == Effect::atomic || operation.effect == Effect::reduction) {
    mode.ordering = simt::Ordering::relaxed;
    mode.atomic.type = atomic_type_of(mode.type);
    mode.atomic.count =
        static_cast<std::uint8_t>(mode.lane_bytes() / bytes_of(element_of(mode.type)));
    mode.atomic.op = static_cast<simt::AtomicOp>(operation.choice_among(
        {"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"}));
  }
  if (mode.type == Type::b128) {  // held in two registers
    mode.type = Type::b64;
    mode.vector = 2;
  }
  if (operation.has("relaxed") || operation.has("volatile"))
    mode.ordering = simt::Ordering::relaxed;
  if (operation.has("acquire")) mode.ordering = simt::Ordering::acquire;
  if (operation.has("release")) mode.ordering = simt::Ordering::release;
  if (operation.has("acq_rel")) mode.ordering = simt::Ordering::acquire_release;
  if (operation.has("cta")) mode.scope = simt::Scope::block;
  if (operation.has("sys") || operation.has("volatile")) mode.scope = simt::Scope::system;
  mode.bypasses_l1 = operation.has("cg") || operation.has("cv") || operation.has("L2") ||
                     (mode.ordering != simt::Ordering::weak && mode.scope != simt::Scope::block);
}

Operation operation_of(const Form& form, Suffixes modifiers, const Suffixes& types) {
  Operation operation{
      .opcode = form.opcode, .modifiers = std::move(modifiers), .effect = form.opcode->effect};
  if (!types.empty()) operation.mode.type = *type_named(types[0]);
  operation.mode.source_type = types.size() > 1 ? *type_named(types[1]) : operation.mode.type;
  if (types.size() > 2) operation.mode.third_type = *type_named(types[2]);
  if (types.size() > 3) operation.mode.fourth_type = *type_named(types[3]);
  if (!form.modifiers.empty()) {
    operation.mode.variant = operation.choice_among(form.modifiers[0].choices);
  }
  read_arithmetic_modifiers(operation);
  read_memory_modifiers(operation);
  return operation;
}

/// In the notation of the PTX manual.
std::string describe_form(const Opcode& row) {
  std::string text(row.name);
  for (const std::string_view pattern : {row.modifiers, row.types}) {
    for (const std::string_view group : split(pattern, ' ')) {
      text += group.ends_with('?') ? fmt::format("{{.{}}}", group.substr(0, group.size() - 1))
                                   : fmt::format(".{}", group);
    }
  }
  return text;
}

std::string describe_mismatch(std::string_view text, const Suffixes& suffixes,
                              const std::vector<Form>& forms) {
  std::vector<std::string> known;
  const Form* nearest = &forms.front();
  std::ptrdiff_t most_shared = 0;
  for (const Form& form : forms) {
    std::ptrdiff_t shared = 0;
    for (const std::vector<Group>* groups : {&form.modifiers, &form.types}) {
      for (const Group& group : *groups) {
        known.insert(known.end(), group.choices.begin(), group.choices.end());
        shared += std::ranges::count_if(
            suffixes, [&](std::string_view word) { return is_among(word, group.choices); });
      }
    }
    if (shared > most_shared) nearest = &form;
    most_shared = std::max(most_shared, shared);
  }
  for (const std::string_view word : suffixes) {
    if (is_among(word, known)) continue;
    return fmt::format("'{}' has no modifier or type '{}'{}", nearest->opcode->name, word,
                       did_you_mean(word, known));
  }
  return fmt::format("'{}' is not a valid instruction; the nearest form is {}", text,
                     describe_form(*nearest->opcode));
}

}  // namespace

Operation decode_mnemonic(std::string_view text, const Source& source, Position position) {
  Suffixes suffixes = split(text, '.');
  const std::string_view name = suffixes.front();
  suffixes.erase(suffixes.begin());
  const auto decline = [&] {
    source.decline(position, "the instruction '{}' is not supported", text);
  };

  const std::vector<Form>* const forms = find_in(forms_by_name(), name);
  if (forms == nullptr) {
    if (is_among(name, unsupported_opcodes)) decline();
    std::vector<std::string> names(unsupported_opcodes.begin(), unsupported_opcodes.end());
    for (const auto& entry : forms_by_name()) names.emplace_back(entry.first);
    source.fail(position, "unknown instruction '{}'{}", name, did_you_mean(name, names));
  }
  Suffixes modifiers;
  Suffixes types;
  for (const std::string_view word : suffixes)
    (type_named(word) ? types : modifiers).push_back(word);
  for (const Form& form : *forms) {
    if (matches(form, modifiers, types)) return operation_of(form, std::move(modifiers), types);
  }
  if (is_among(name, unsupported_opcodes)) decline();
  for (const std::string_view word : suffixes) {
    if (is_among(word.substr(0, word.find(':')), unsupported_suffixes)) decline();
  }
  source.fail(position, "{}", describe_mismatch(text, suffixes, *forms));
}

Operation make_operation(std::string_view mnemonic) { return decode_mnemonic(mnemonic, {}, {}); }

Operation unwritten(std::string_view mnemonic, Position position) {
  Operation operation = make_operation(mnemonic);
  operation.position = position;
  operation.weight = 0;
  return operation;
}

void rewrite(Operation& operation, std::string_view mnemonic, std::vector<Operand> sources) {
  Operation fresh = make_operation(mnemonic);
  operation.opcode = fresh.opcode;
  operation.modifiers = std::move(fresh.modifiers);
  operation.mode = fresh.mode;
  operation.effect = fresh.effect;
  operation.sources = std::move(sources);
  operation.offset = 0;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    words.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

}  // namespace uvasim::ptx
