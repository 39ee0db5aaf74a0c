
#include "sim/base/text.hpp"
#include "tools/teaching/exercises/marking.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/outputs.hpp"

namespace uvasim::cli {
namespace {

const Option seed_option{"--seed", "TEXT", "Any text, such as a student's number; 1 by default"};
const Option answers_option{"--answers", "A,B,...", "Check these; leave a gap to skip a question"};
const Option solve_option{"--solve", "", "Show each answer, and the way to it"};

const exercises::Topic& find_topic(const Word& word) {
  if (const auto* topic = find_named(exercises::topics(), word.text)) return *topic;
  word.fail("there is no exercise '{}'; there are {}", word.text,
            list_of(names_of(exercises::topics())));
}

Suggestions suggest_topics(const Arguments& /*earlier*/, const std::string& /*typed*/) {
  Suggestions topics;
  for (const exercises::Topic& topic : exercises::topics()) {
    topics.push_back({std::string(topic.name), std::string(topic.title)});
  }
  return topics;
}

/// One for each question; empty where none was given.
std::vector<std::string> split_answers(const Word& list, std::size_t questions) {
  std::vector<std::string> answers;
  for (Word& answer : split_at_commas(list)) {
    std::erase(answer.text, ' ');
    answers.push_back(std::move(answer.text));
  }
  if (answers.size() > questions) {
    list.fail("these are {} answers, but the sheet has {} questions", answers.size(), questions);
  }
  answers.resize(questions);
  return answers;
}

ExitStatus set_exercise(const Arguments& arguments) {
  const Outputs outputs(arguments);
  const exercises::Topic& topic = find_topic(arguments.operands.front());
  const std::string seed = arguments.last(seed_option).value_or(Word{"1"}).text;
  exercises::Marking marking{topic, seed, topic.sheet_for(seed), {}, arguments.has(solve_option)};
  if (const std::optional<Word> list = arguments.last(answers_option)) {
    marking.answers = split_answers(*list, marking.sheet.questions.size());
  }
  outputs.write(marking.page(), [&](std::ostream& out) { marking.write_json(out); });
  return marking.right_answers() == marking.answers.size() ? ExitStatus::done
                                                           : ExitStatus::mismatch;
}

const CommandRegistration exercise_registration(
    Purpose::look_closer, {"exercise",
                           "Set a sheet of address-translation questions, and check the answers",
                           {{"TOPIC", "walk, tlb or iommu", true, PathUse::none, suggest_topics}},
                           {seed_option, answers_option, solve_option, json_option, report_option},
                           set_exercise});

}  // namespace
}  // namespace uvasim::cli
