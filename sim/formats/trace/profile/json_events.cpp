#include "sim/formats/trace/profile/json_events.hpp"

#include <fmt/format.h>

#include <istream>
#include <nlohmann/json.hpp>

#include "sim/formats/trace/input/text.hpp"
#include "sim/formats/trace/profile/mended_json.hpp"

namespace uvasim::trace {
namespace {

class EventFinder final : public nlohmann::json::json_sax_t {
 public:
  EventFinder(const Input& input, MendedJson& text,
              const std::function<void(const JsonEvent&)>& visit)
      : input_(input), text_(text), visit_(visit) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool number_integer(number_integer_t value) override {
    return add(fmt::format_int(value).c_str());
  }
  bool number_unsigned(number_unsigned_t value) override {
    return add(fmt::format_int(value).c_str());
  }
  bool number_float(number_float_t /*value*/, const string_t& digits) override {
    std::string number = digits;
    std::ranges::replace(number, ',', '.');  // the parser puts in the locale's mark
    if (number.ends_with(".0"))
      number.resize(number.size() - 2);  // as tools that rewrite it leave a count
    return add(number);
  }
  bool string(string_t& value) override { return add(value); }

  bool key(string_t& name) override {
    text_.note_value();
    key_.assign(is_in_args_ ? "args." : "").append(name, 0, longest_kept);
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    if (depth_ == 0 || (depth_ == 1 && key_ == "traceEvents")) list_depth_ = depth_ + 1;
    return descend();
  }
  bool end_array() override {
    if (depth_-- == list_depth_) list_depth_ = 0;
    return true;
  }
  bool start_object(std::size_t /*size*/) override {
    if (is_below_list(0)) {
      event_.clear();
      event_.line = text_.line();
    }
    if (is_below_list(1)) is_in_args_ = key_ == "args";
    return descend();
  }
  bool end_object() override {
    --depth_;
    if (is_below_list(1)) is_in_args_ = false;
    if (is_below_list(0)) visit_(event_);
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    std::string_view why = error.what();
    if (contains(why, " - ")) take_until(why, " - ");
    const std::uint64_t line = text_.line();
    input_.fail_at(line, text_.column(),
                   text_.has_ended()
                       ? "the JSON ends too soon: the file was cut"
                       : "the JSON is damaged: " + shortened(take_until(why, "; last read"), 100));
  }

 private:
  static constexpr std::size_t longest_kept = 1000;

  bool is_below_list(std::size_t levels) const {
    return list_depth_ > 0 && depth_ == list_depth_ + levels;
  }
  bool descend() {
    constexpr std::size_t deepest = 1000;
    if (++depth_ > deepest) {
      input_.fail_at(text_.line(), 1, fmt::format("the JSON is nested more than {} deep", deepest));
    }
    return true;
  }
  bool add(std::string_view value) {
    text_.note_value();
    if (is_below_list(is_in_args_ ? 2 : 1)) event_.add(key_, value.substr(0, longest_kept));
    return true;
  }

  const Input& input_;
  MendedJson& text_;
  const std::function<void(const JsonEvent&)>& visit_;
  std::size_t depth_ = 0;
  std::size_t list_depth_ = 0;  // within the list of events; 0 outside it
  bool is_in_args_ = false;
  std::string key_;
  JsonEvent event_;
};

/// The program's output may follow a profile, and only the end shows a checksum to be wrong.
void read_past_profile(const Input& input, MendedJson& text) {
  constexpr std::size_t longest_key = 16;
  std::string recent;
  for (int letter = text.sbumpc(); letter != std::char_traits<char>::eof();
       letter = text.sbumpc()) {
    text.note_value();
    if (recent.size() == longest_key) recent.erase(0, 1);
    recent += static_cast<char>(letter);
    if (!recent.ends_with("\"traceEvents\"") && !recent.ends_with("\"ph\"")) continue;
    const std::uint64_t line = text.line();
    input.fail_at(line, text.column(),
                  "a second profile follows the first; give each a file of its own");
  }
}

}  // namespace

std::size_t json_start(std::string_view head) {
  for (std::size_t at = 0; at < head.size(); at = std::min(head.find('\n', at), head.size()) + 1) {
    at = std::min(head.find_first_not_of(" \t\r\n", at), head.size() - 1);
    const std::size_t next = head.find_first_not_of(" \t\r\n", at + 1);
    if (next == std::string_view::npos) break;
    if ((head[at] == '{' && head[next] == '"') || (head[at] == '[' && head[next] == '{')) return at;
  }
  return std::string_view::npos;
}

void for_each_json_event(Input& input, const std::function<void(const JsonEvent&)>& visit) {
  const std::string_view head = input.head();
  const std::size_t start = json_start(head);
  if (start == std::string_view::npos) input.fail_at(1, 1, "expected a profile in JSON");
  MendedJson text(input);
  text.skip(head.substr(0, start));
  std::istream stream(&text);
  EventFinder finder(input, text, visit);
  nlohmann::json::sax_parse(stream, &finder, nlohmann::json::input_format_t::json, false);
  read_past_profile(input, text);
}

}  // namespace uvasim::trace
