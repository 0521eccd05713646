#include "shader/ir_text.hpp"

#include <map>
#include <sstream>
#include <stdexcept>

#include "ir/builder.hpp"

namespace penumbra::shader_test {
namespace {

class ShaderReader {
 public:
  void read_line(const std::string& line) {
    std::istringstream words(line);
    std::string result, operation;
    if (!(words >> operation)) return;
    if (operation.starts_with('%')) {
      result = operation;
      words >> operation >> operation;
    }
    std::array<std::string, 3> operands;
    for (std::string& operand : operands) words >> operand;
    const size_t dot = operation.find('.');
    values_[result] = run(result, operation.substr(0, dot), operation.substr(dot + 1), operands);
  }

  ir::Shader finish() { return builder_.finish(); }

 private:
  [[nodiscard]] ir::Value value(const std::string& word) const {
    if (word.empty()) return {};
    if (word.starts_with('%')) return values_.at(word);
    return word.ends_with('f') ? ir::Value(ir::Float(std::stof(word))) : ir::Value(ir::Int(std::stoi(word)));
  }

  ir::Variable variable(const std::string& name) {
    if (name == "out") return ir::Builder::output_variable(kTextOutput);
    if (!variables_.contains(name)) variables_[name] = builder_.variable();
    return variables_[name];
  }

  ir::Value run(const std::string& result, const std::string& name, const std::string& detail,
                const std::array<std::string, 3>& operands) {
    if (name == "input") return builder_.input(static_cast<ir::Slot>(ir::slot::kVarying + std::stoi(detail)));
    if (name == "uniform") return builder_.uniform(std::stoi(detail));
    if (name == "load") return builder_.load(variable(detail));
    for (int op = 0; ir::is_arithmetic(static_cast<ir::Op>(op)); ++op)
      if (ir::info(static_cast<ir::Op>(op)).name == name)
        return ir::apply(static_cast<ir::Op>(op), value(operands[0]), value(operands[1]), value(operands[2]));
    if (name == "store")
      builder_.store(variable(detail), value(operands[0]));
    else if (name == "if")
      builder_.begin_if(ir::Bool(value(operands[0])));
    else if (name == "else")
      builder_.begin_else();
    else if (name == "loop")
      loops_[result] = builder_.begin_loop();
    else if (name == "break")
      builder_.break_from(loops_.at(operands[0]));
    else if (name == "end")
      builder_.end();
    else if (name == "discard")
      builder_.discard();
    else
      throw std::invalid_argument("no such operation: " + name);
    return {};
  }

  ir::Builder builder_{ir::Stage::kFragment};
  std::map<std::string, ir::Value> values_;
  std::map<std::string, ir::Variable> variables_;
  std::map<std::string, ir::Label> loops_;
};

}  // namespace

ir::Shader read_shader(const std::string& text) {
  ShaderReader reader;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) reader.read_line(line);
  return reader.finish();
}

}  // namespace penumbra::shader_test
