#include "tools/teaching/exercises/marking.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "tools/analysis/report/json_values.hpp"

namespace uvasim::exercises {
namespace {

std::string mark_of(const Question& question, const std::string& answer) {
  if (answer.empty()) return "Not answered.";
  if (question.accepts(answer)) return answer + " is right.";
  return fmt::format("{} is wrong. {}", answer, question.hint);
}

}  // namespace

std::size_t Marking::right_answers() const {
  std::size_t right = 0;
  for (std::size_t index = 0; index < answers.size(); ++index) {
    if (sheet.questions[index].accepts(answers[index])) ++right;
  }
  return right;
}

view::Page Marking::page() const {
  view::Section section{"Questions"};
  for (std::size_t index = 0; index < sheet.questions.size(); ++index) {
    const Question& question = sheet.questions[index];
    std::string text = fmt::format("{}. {}", index + 1, question.text);
    if (!answers.empty()) text += " " + mark_of(question, answers[index]);
    if (shows_solutions) text += fmt::format(" Answer: {}. {}", question.answer, question.working);
    section.say(std::move(text));
  }
  if (!answers.empty()) {
    section.say(fmt::format("{} of {} right.", right_answers(), answers.size()));
  } else if (!shows_solutions) {
    section.say(
        "To check your answers, add --answers and list them in order, with commas between.");
  }
  return {fmt::format("{} (seed {})", topic.title, seed), {sheet.given, section}};
}

void Marking::write_json(std::ostream& out) const {
  using Json = nlohmann::ordered_json;
  Json questions = Json::array();
  for (std::size_t index = 0; index < sheet.questions.size(); ++index) {
    const Question& question = sheet.questions[index];
    Json& entry = questions.emplace_back(Json{{"text", question.text}});
    if (!answers.empty()) entry["right"] = question.accepts(answers[index]);
    if (shows_solutions) entry["answer"] = question.answer;
  }
  report::write_document(out, {{"topic", topic.name}, {"seed", seed}, {"questions", questions}});
}

}  // namespace uvasim::exercises
