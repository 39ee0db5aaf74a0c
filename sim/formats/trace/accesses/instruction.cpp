#include "sim/formats/trace/accesses/instruction.hpp"

#include <bit>
#include <map>

#include "sim/formats/trace/input/text.hpp"

namespace uvasim::trace {
namespace {

using simt::AccessKind;
using simt::OpClass;
using simt::Space;

constexpr simt::TimingRegister first_register = simt::no_result + 1;

/// NVIDIA's instruction sets from Kepler to Blackwell.
std::map<std::string_view, Instruction> make_opcode_table() {
  std::map<std::string_view, Instruction> table;
  const auto add = [&table](Instruction meaning, std::string_view names) {
    while (!names.empty()) table[take_word(names)] = meaning;
  };
  const auto compute = [&](OpClass op_class, std::string_view names) {
    add({.op = {op_class}}, names);
  };
  const auto memory = [&](std::optional<Space> space, AccessKind access, std::string_view names) {
    add({.kind = Instruction::Kind::memory,
         .op = {OpClass::event},
         .space = space,
         .access = access},
        names);
  };
  compute(
      OpClass::integer,
      "BFE BFI BMSK FSEL FSET FSETP FMNMX FCMP FCHK IABS IADD IADD3 IADD32I ICMP IMNMX ISCADD "
      "ISCADD32I ISET ISETP LEA LOP LOP3 LOP32I MOV MOV32I P2R PLOP3 PRMT PSET PSETP CSET CSETP "
      "R2P SEL SGXT SHF SHL SHR VABSDIFF VABSDIFF4 VIADD VIADDMNMX VIMNMX VIMNMX3 VHMNMX VOTE "
      "VADD VMNMX VSET VSETP VSHL VSHR F2FP I2FP F2IP I2IP");
  compute(OpClass::integer_multiply, "IMAD IMAD32I IMADSP IMUL IMUL32I XMAD IDP IDP4A ISAD VMAD");
  compute(OpClass::fp32,
          "FADD FADD32I FFMA FFMA32I FMUL FMUL32I FSWZ FSWZADD RRO HADD2 HADD2_32I HFMA2 HFMA2_32I "
          "HMUL2 HMUL2_32I HMNMX2 HSET2 HSETP2 FADD2 FFMA2 FMUL2");
  compute(OpClass::fp64, "DADD DFMA DMNMX DMUL DSET DSETP DMMA");
  // The SM has no tensor cores, so theirs take the slowest pipeline that it has for all GPUs.
  compute(
      OpClass::special_function,
      "MUFU BREV FLO POPC F2F F2I I2F I2I FRND HMMA IMMA BMMA QMMA OMMA HGMMA IGMMA BGMMA QGMMA");
  compute(OpClass::special_register, "S2R S2UR CS2R B2R R2B LEPC GETLMEMBASE SETLMEMBASE SETCTAID");
  compute(OpClass::constant_load, "LDC TEX TEXS TLD TLDS TLD4 TLD4S TMML TXD TXQ");
  compute(OpClass::shuffle, "SHFL MATCH REDUX MOVM");
  compute(OpClass::branch, "BRA BRX BRXU JMP JMX JMXU CALL CAL JCAL RET BRK CONT SYNC BSYNC");
  compute(
      OpClass::uniform,
      "NOP EXIT KILL KIL BSSY SSY PBK PCNT PRET PEXIT BREAK BMOV BPT RPCMOV RTT YIELD WARPSYNC "
      "NANOSLEEP PMTRIG DEPBAR LDGDEPBAR ARRIVES TEXDEPBAR ERRBAR CGAERRBAR CCTL CCTLL CCTLT "
      "QSPC R2UR VOTEU ULDC LDCU UBMSK UBREV UCLEA UFLO UIADD3 UIMAD UISETP ULEA ULEPC ULOP "
      "ULOP3 ULOP32I UMOV UP2UR UPLOP3 UPOPC UPRMT UPSETP UR2UP USEL USGXT USHF USHL USHR UF2FP "
      "USETMAXREG ELECT ENDCOLLECTIVE WARPGROUP WARPGROUPSET ACQBULK PREEXIT FENCE SYNCS "
      "UCGABAR_ARV UCGABAR_WAIT");
  add({.kind = Instruction::Kind::barrier, .op = {OpClass::event}}, "BAR");
  add({.kind = Instruction::Kind::fence, .op = {OpClass::event}}, "MEMBAR");
  memory(Space::global, AccessKind::load, "LDG LDGSTS LDGMC SULD");
  memory(Space::global, AccessKind::store, "STG SUST");
  memory(Space::global, AccessKind::atomic, "ATOMG SUATOM");
  memory(Space::global, AccessKind::reduction, "RED REDG SURED");
  memory(Space::local, AccessKind::load, "LDL");
  memory(Space::local, AccessKind::store, "STL");
  memory(Space::shared, AccessKind::load, "LDS LDSM LDSLK");
  memory(Space::shared, AccessKind::store, "STS STSM STSCUL STAS");
  memory(Space::shared, AccessKind::atomic, "ATOMS REDAS");
  memory(std::nullopt, AccessKind::load, "LD");
  memory(std::nullopt, AccessKind::store, "ST");
  memory(std::nullopt, AccessKind::atomic, "ATOM");
  return table;
}

void apply_modifier(Instruction& instruction, std::string_view modifier) {
  const std::string_view width = modifier.substr(
      modifier.starts_with('U') || modifier.starts_with('S') || modifier.starts_with('F'));
  for (const unsigned bits : {8, 16, 64, 128, 256}) {
    if (to_number(width) == bits) instruction.set_lane_bytes(bits / 8);
  }
  if (modifier == "STRONG" || modifier == "CG" || modifier == "CV" || modifier == "BYPASS") {
    instruction.bypasses_l1 = true;
  }
  if (modifier == "CTA") instruction.scope = simt::Scope::block;
  if (modifier == "ARV" && instruction.kind == Instruction::Kind::barrier) {
    instruction = {.op = {OpClass::uniform}};  // arrives, and does not wait
  }
}

}  // namespace

void Instruction::set_lane_bytes(std::uint64_t bytes) {
  const bool is_atomic = access == AccessKind::atomic || access == AccessKind::reduction;
  lane_bytes = static_cast<std::uint8_t>(std::bit_floor(
      std::clamp<std::uint64_t>(bytes, is_atomic ? 2 : 1, simt::MemoryAccess::max_lane_bytes)));
}

std::optional<Instruction> decode_opcode(std::string_view opcode) {
  static const auto table = make_opcode_table();
  const std::string_view name = take_until(opcode, ".");
  const auto found = table.find(name);
  if (found == table.end()) return std::nullopt;
  Instruction instruction = found->second;
  instruction.copies_to_shared = name == "LDGSTS";
  while (!opcode.empty()) apply_modifier(instruction, take_until(opcode, "."));
  return instruction;
}

std::optional<simt::TimingRegister> decode_register(std::string_view name) {
  struct File {
    std::string_view prefix;
    unsigned count;  // the one after the last reads as zero or true
  };
  unsigned first = first_register;
  for (const File file : {File{"R", 255}, File{"UR", 63}, File{"P", 7}, File{"UP", 7}}) {
    if (name.starts_with(file.prefix)) {
      const auto number = to_number(name.substr(file.prefix.size()));
      if (!number || *number >= file.count) return std::nullopt;
      return static_cast<simt::TimingRegister>(first + *number);
    }
    first += file.count;
  }
  return std::nullopt;
}

simt::TimingOp assumed_op(AccessKind access, unsigned slot) {
  simt::TimingOp op{OpClass::event};
  if (access == AccessKind::store || access == AccessKind::reduction) {
    simt::TimingRegister next = first_register;
    for (simt::TimingRegister& read : op.reads) read = next++;
  } else {
    op.write = op.reads[0] =
        static_cast<simt::TimingRegister>(first_register + slot % op.reads.size());
  }
  return op;
}

}  // namespace uvasim::trace
