#include "sim/base/text.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <array>

namespace uvasim {
namespace {

struct Character {
  UChar32 code = 0;  // negative for bytes that are not UTF-8
  std::string_view bytes;
};

Character take_character(std::string_view& text) {
  Character character;
  std::size_t length = 0;
  U8_NEXT(text.data(), length, text.size(), character.code);
  character.bytes = text.substr(0, length);
  text.remove_prefix(length);
  return character;
}

bool has(UChar32 code, UProperty property) { return u_hasBinaryProperty(code, property) != 0; }

std::size_t columns_of(UChar32 code) {
  if ((U_GET_GC_MASK(code) & (U_GC_MN_MASK | U_GC_ME_MASK)) != 0) return 0;
  const int width = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1)
    parts.push_back(text.substr(start, text.find(separator, start) - start));
  return parts;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) {
    if (byte >= 'A' && byte <= 'Z') byte = static_cast<char>(byte - 'A' + 'a');
  }
  return lower;
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  if (count == 1) return fmt::format("1 {}", noun);
  if (noun.ends_with('y') && !contains("aeou", noun.substr(noun.size() - 2, 1)))
    return fmt::format("{} {}ies", count, noun.substr(0, noun.size() - 1));
  return fmt::format("{} {}{}", count, noun, noun.ends_with('s') ? "es" : "s");
}

std::string list_of(const std::vector<std::string>& items) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

Decoder::Decoder(std::string_view first_bytes) {
  UErrorCode error = U_ZERO_ERROR;
  const char* encoding = ucnv_detectUnicodeSignature(
      first_bytes.data(), static_cast<std::int32_t>(first_bytes.size()), &mark_bytes_, &error);
  // What is not UTF-8 in such a file may be in a comment, and is for its reader to judge.
  if (encoding == nullptr || std::string_view(encoding) == "UTF-8") return;
  converter_.reset(ucnv_open(encoding, &error), ucnv_close);
  ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error);
}

std::optional<std::string> Decoder::decode(std::string_view bytes, bool is_last) {
  if (is_plain()) return std::string(bytes);
  std::u16string wide(bytes.size() + 2, 0);
  char16_t* to = wide.data();
  const char* from = bytes.data();
  UErrorCode error = U_ZERO_ERROR;
  ucnv_toUnicode(converter_.get(), &to, to + wide.size(), &from, from + bytes.size(), nullptr,
                 static_cast<UBool>(is_last), &error);
  if (U_FAILURE(error) != 0) return std::nullopt;
  std::string text;
  return icu::UnicodeString(wide.data(), static_cast<int>(to - wide.data())).toUTF8String(text);
}

std::optional<std::string> plain_text(std::string_view bytes) {
  Decoder decoder(bytes);
  std::optional<std::string> text = decoder.decode(bytes.substr(decoder.mark_bytes()), true);
  if (!text) return std::nullopt;
  std::size_t kept = std::min(text->find('\r'), text->size());
  for (const char* at = text->data() + kept; at != text->data() + text->size(); ++at) {
    if (at[0] != '\r' || at[1] != '\n') (*text)[kept++] = *at == '\r' ? '\n' : *at;
  }
  text->resize(kept);
  return text;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (take_character(text).code < 0) return false;
  }
  return true;
}

std::string lookalike_note(std::string_view line) {
  constexpr std::size_t longest_searched = 4096;
  line = line.substr(0, longest_searched);
  line = line.substr(0, std::min(line.find(" #"), line.find("//")));  // comments may hold anything
  while (!line.empty()) {
    const auto [code, bytes] = take_character(line);
    const bool is_invisible = has(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT);
    const bool is_lookalike = has(code, UCHAR_WHITE_SPACE) || has(code, UCHAR_QUOTATION_MARK) ||
                              has(code, UCHAR_DASH) || u_charType(code) == U_MATH_SYMBOL ||
                              u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH) == U_EA_FULLWIDTH;
    if (code < 0xA0 || (!is_invisible && !is_lookalike)) continue;
    std::array<char, 128> name{};
    UErrorCode error = U_ZERO_ERROR;
    u_charName(code, U_EXTENDED_CHAR_NAME, name.data(), name.size() - 1, &error);
    return fmt::format("; this line has '{}' ({}): {}", bytes, lower_case(name.data()),
                       is_invisible ? "delete it" : "type the keyboard's own character");
  }
  return "";
}

std::string printable(std::string_view text, std::string_view kept) {
  std::string shown;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    const bool steers = code < 0 || has(code, UCHAR_BIDI_CONTROL) ||
                        (U_GET_GC_MASK(code) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0;
    shown += steers && !contains(kept, bytes) ? "?" : bytes;
  }
  return shown;
}

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += columns_of(take_character(text).code);
  return width;
}

std::string_view start_that_fits(std::string_view text, std::size_t width) {
  for (std::string_view rest = text; !rest.empty();) {
    const auto [code, bytes] = take_character(rest);
    if (columns_of(code) > width) return {text.data(), bytes.data()};
    width -= columns_of(code);
  }
  return text;
}

std::string elide(std::string_view text, std::size_t width) {
  std::string shown = printable(text);
  if (width_of(shown) <= width) return shown;
  const std::string_view mark = std::string_view("...").substr(0, width);
  return std::string(start_that_fits(shown, width - mark.size())).append(mark);
}

}  // namespace uvasim
