#include "syntax/outline.h"

namespace glen::syntax {

void Outline::add(Form form, uint32_t head, uint32_t first, uint32_t end) {
  auto inside = std::ranges::upper_bound(openItems, first);
  phrases.push_back({form, head, first, end, {inside, openItems.end()}});
  openItems.erase(inside, openItems.end());
}

void Outline::rewind(uint32_t position) {
  while (!phrases.empty() && phrases.back().end > position) phrases.pop_back();
  while (!joints.empty() && joints.back() >= position) joints.pop_back();
  while (!openItems.empty() && openItems.back() > position) openItems.pop_back();
}

} // namespace glen::syntax
