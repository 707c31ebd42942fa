#include "cases/layout_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cases/numbers.hpp"
#include "platform/errors.hpp"

namespace sumscan::bench {
namespace {

/// Takes what comes before the next colon, and the colon, off the front of `rest`.
std::string take_field(std::string& rest) {
  std::string field = rest.substr(0, rest.find(':'));
  rest.erase(0, field.size() + 1);
  return field;
}

template <class Enum>
Enum take_word(std::string& rest, const char* what, const std::vector<Enum>& choices, const std::string& text) {
  std::string word = take_field(rest);
  std::ranges::replace(word, '-', '_');
  if (const std::optional<Enum> found = named<Enum>(word); found && std::ranges::count(choices, *found) > 0)
    return *found;
  std::vector<const char*> names(choices.size());
  std::ranges::transform(choices, names.begin(), name_of<Enum>);
  throw UsageError(fmt::format("bad layout '{:.60}': choose its {} from {}", text, what, fmt::join(names, ", ")));
}

Spread take_spread(std::string& rest, const Layout& layout, const std::string& text) {
  std::vector<Spread> choices = spreads_of(layout.kind);
  if (layout.kind == LayoutKind::keys) {
    if (rest.starts_with("file") || rest.starts_with("mostly"))
      throw UsageError(fmt::format("bad layout '{:.60}': those lengths can be 0, which a run of keys cannot", text));
  } else {
    choices.push_back(Spread::file);
  }
  return take_word(rest, layout.is_indexed() ? "indices" : "lengths", choices, text);
}

std::vector<std::size_t> sizes_in(const std::string& rest, const Layout& layout, const std::string& text) {
  if (rest.empty()) return {layout.size};
  if (layout.is_flat()) throw UsageError(fmt::format("bad layout '{:.60}': flat takes no size", text));
  const std::size_t least = layout.spread == Spread::file ? 0 : 1;
  if (layout.is_indexed()) return parse_numbers("number of parts", rest, least, max_indices);
  return parse_numbers(layout.is_matrix() ? "width" : "mean length", rest, least, max_elements);
}

}  // namespace

std::vector<LayoutKind> layout_kinds() {
  std::vector<LayoutKind> kinds(layout_kind_count);
  for (int number = 0; number < layout_kind_count; ++number) kinds[number] = static_cast<LayoutKind>(number);
  return kinds;
}

std::string name_of(const Layout& layout) {
  std::string name = name_of(layout.kind);
  if (layout.is_wide()) name += fmt::format(":{}", layout.width);
  if (layout.is_ragged()) name += fmt::format(":{}", name_of(layout.spread));
  return layout.is_flat() ? name : fmt::format("{}:{}", name, layout.size);
}

std::vector<Layout> parse_layouts(const std::string& text) {
  std::string rest = text;
  Layout layout = usual_layout(take_word(rest, "kind", layout_kinds(), text));
  std::vector<std::size_t> widths{layout.width};
  if (layout.is_wide() && !rest.empty()) widths = parse_numbers("width", take_field(rest), 1, max_width);
  if (layout.is_ragged() && !rest.empty()) layout.spread = take_spread(rest, layout, text);

  std::vector<Layout> layouts;
  for (const std::size_t size : sizes_in(rest, layout, text)) {
    for (const std::size_t width : widths) layouts.push_back({layout.kind, layout.spread, size, width});
  }
  return layouts;
}

}  // namespace sumscan::bench
