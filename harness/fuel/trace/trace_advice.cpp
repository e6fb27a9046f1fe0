#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include "harness/fuel/trace/trace_layout.h"

namespace respawn::fuel {
namespace {

/// One value a row; NaN where there is no number.
std::vector<double> values_of(const CsvReader& csv, SampledRows rows, std::size_t column) {
  std::vector<double> values;
  for (const CsvReader::Sample& row : rows) {
    if (is_comment(row.fields.front())) continue;
    values.push_back(csv.number<double>(CsvReader::cell(row.fields, column)).value_or(NAN));
  }
  return values;
}

std::vector<double> values_of(const CsvReader& csv, SampledRows rows, const TraceLayout& layout,
                              Field field) {
  const TraceColumn* column = layout.find(field);
  std::vector<double> values = values_of(csv, rows, column != nullptr ? column->index : SIZE_MAX);
  for (double& value : values) value *= column != nullptr ? column->scale : 1;
  return values;
}

double range_of(const std::vector<double>& values) {
  if (values.empty()) return NAN;
  const auto [low, high] = std::ranges::minmax(values);
  return high - low;
}

/// How uneven the steps are, or infinity if the values do not rise.
double unevenness(const std::vector<double>& values) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < values.size(); ++i) steps.push_back(values[i] - values[i - 1]);
  const bool rises = std::ranges::all_of(steps, [](double step) { return step >= 0; });
  return rises && range_of(values) > 0 ? range_of(steps) / range_of(values) : INFINITY;
}

bool is_height(const std::vector<double>& z, const std::vector<double>& y) {
  return range_of(y) > 10 && range_of(y) > 10 * range_of(z);
}

}  // namespace

std::string guess_options(const CsvReader& csv, SampledRows rows) {
  std::vector<std::vector<double>> columns;
  for (std::size_t i = 0; i < std::min<std::size_t>(rows.front().fields.size(), 4); ++i) {
    columns.push_back(values_of(csv, rows, i));
  }
  if (columns.size() <= 2) return "--columns x=1,y=2 --speed 30";
  std::string time;
  std::vector<std::size_t> axes{0, 1, 2, 3};
  if (columns.size() == 4) {
    const auto steadiest = std::ranges::min_element(columns, {}, unevenness) - columns.begin();
    axes.erase(axes.begin() + steadiest);
    time = fmt::format("t={},", steadiest + 1);
  }
  return fmt::format("--columns {}x={},y={},z={}{}{}", time, axes[0] + 1, axes[1] + 1, axes[2] + 1,
                     is_height(columns[axes[2]], columns[axes[1]]) ? " --up z" : "",
                     time.empty() ? " --speed 30" : "");
}

bool seems_z_up(const CsvReader& csv, SampledRows rows, const TraceLayout& layout) {
  return is_height(values_of(csv, rows, layout, Field::kZ),
                   values_of(csv, rows, layout, Field::kY));
}

bool velocity_is_in_cars_frame(const CsvReader& csv, SampledRows rows, const TraceLayout& layout) {
  std::array<std::vector<double>, index_of(Field::kVelocityZ) + 1> table;
  for (std::size_t i = 0; i < table.size(); ++i) {
    table[i] = values_of(csv, rows, layout, static_cast<Field>(i));
  }
  const auto vector_at = [&](Field x, std::size_t row) {
    const std::size_t i = index_of(x);
    return glm::dvec3(table[i][row], table[i + 1][row], table[i + 2][row]);
  };
  const std::vector<double>& time = table[index_of(Field::kTime)];
  std::size_t moving = 0;
  std::size_t astray = 0;
  for (std::size_t row = 1; row < time.size(); ++row) {
    const glm::dvec3 motion =
        (vector_at(Field::kX, row) - vector_at(Field::kX, row - 1)) / (time[row] - time[row - 1]);
    const glm::dvec3 given = vector_at(Field::kVelocityX, row);
    const double speed = glm::length(motion);
    if (!(speed > 1 && std::abs(glm::length(given) / speed - 1) < 0.2)) continue;
    ++moving;
    if (glm::dot(glm::normalize(given), motion / speed) < 0.9) ++astray;
  }
  return astray >= 3 && 3 * astray > moving;
}

}  // namespace respawn::fuel
