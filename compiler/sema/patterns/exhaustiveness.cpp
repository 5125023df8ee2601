// Finds values that no pattern matches, by splitting a matrix of patterns on its first column.
#include "sema/patterns/pattern.h"

#include "llvm/ADT/MapVector.h"

namespace glen::sema {
namespace {

using Kind = Pattern::Kind;
/// The patterns that are left of one arm, the next at the back. Null matches anything.
using Row = SmallVector<const Pattern*, 4>;
/// A pattern's text for each column, the first at the back.
using Example = SmallVector<std::string, 4>;

/// One of the ways in which a value of some type can be made.
struct Shape {
  enum class Style : uint8_t { Parts, Literal, Instance };

  uint64_t key = 0;
  std::string name;
  size_t partCount = 0;
  Style style = Style::Parts;
};

class Searcher {
public:
  explicit Searcher(Context& context) : context_(context), types_(context.types) {}

  /// The problem is a hard one in general, so some tables of patterns are given up on.
  bool hasGivenUp() const { return rowsVisited_ > MostRowsVisited; }

  std::vector<Example> search(std::vector<Row> rows, size_t columns) {
    rowsVisited_ += rows.size();
    if (hasGivenUp()) return {};
    if (rows.empty()) return {Example(columns, "_")};
    auto matchesAll = [](const Row& row) { return llvm::all_of(row, isWildcard); };
    if (llvm::any_of(rows, matchesAll)) return {};

    llvm::MapVector<uint64_t, std::vector<Row>> byShape;
    std::vector<Row> wildcards;
    const Pattern* sample = nullptr;
    while (!rows.empty()) {
      Row row = std::move(rows.back());
      rows.pop_back();
      const Pattern* head = row.pop_back_val();
      if (isWildcard(head)) {
        wildcards.push_back(std::move(row));
      } else if (head->kind == Kind::Alternatives) {
        for (const Pattern* part : head->parts) rows.emplace_back(row).push_back(part);
      } else if (canCover(*head)) {
        sample = head;
        llvm::append_range(row, llvm::reverse(head->parts));
        byShape[keyOf(*head)].push_back(std::move(row));
      }
    }
    std::optional<std::vector<Shape>> shapes = sample ? shapesOf(*sample) : std::nullopt;
    if (!shapes) return withHead(search(wildcards, columns - 1), "_");
    return searchShapes(*shapes, byShape, wildcards, columns);
  }

private:
  static bool isWildcard(const Pattern* pattern) { return !pattern || pattern->kind == Kind::Any; }

  /// No number of ranges, or of constants other than `true` and `false`, covers a type.
  static bool canCover(const Pattern& pattern) {
    if (pattern.kind != Kind::Constant) return pattern.kind != Kind::Range;
    return pattern.type == ir::BoolType && pattern.expr->is(ir::Op::Constant);
  }

  static std::vector<Example> withHead(std::vector<Example> examples, const std::string& head) {
    for (Example& example : examples) example.push_back(head);
    return examples;
  }

  uint64_t keyOf(const Pattern& pattern) const {
    if (pattern.kind == Kind::Instance) return types_.unborrowed(pattern.instance).index;
    return pattern.kind == Kind::Constant ? pattern.expr->detail.constant().integer & UINT32_MAX
                                          : pattern.variant;
  }

  /// Nothing if there are more shapes than patterns could list.
  std::optional<std::vector<Shape>> shapesOf(const Pattern& sample) const {
    TypeId type = types_.unborrowed(sample.type);
    const ir::Nominal* nominal = types_.nominalOf(type);
    if (type == ir::BoolType)
      return std::vector<Shape>{{0, "false", 0, Shape::Style::Literal},
                                {1, "true", 0, Shape::Style::Literal}};
    if (sample.kind == Kind::Instance && !nominal->isSealed) return std::nullopt;
    if (!nominal) return std::vector<Shape>{{0, "", sample.parts.size()}};

    std::vector<Shape> shapes;
    for (auto [position, variant] : llvm::enumerate(nominal->variants))
      shapes.push_back({position, spelling(variant.name).str(), variant.fields.size()});
    for (NominalId id : context_.implementers.lookup(types_[type].nominal()))
      for (const ir::Impl& impl : context_.program.impls[id]) addInstance(impl, type, shapes);
    return shapes;
  }

  /// An impl whose struct the interface does not decide has more instances than patterns can list.
  void addInstance(const ir::Impl& impl, TypeId interface, std::vector<Shape>& shapes) const {
    constexpr uint64_t Unlistable = uint64_t{1} << 32;
    if (types_[impl.interface].nominal() != types_[interface].nominal()) return;
    TypeId instance = context_.program.instanceFor(impl, interface);
    bool isOfAnother = !instance && !types_[interface].hasParameter &&
                       !types_[impl.interface].hasParameter && impl.interface != interface;
    if (isOfAnother) return;
    shapes.push_back({instance ? instance.index : Unlistable + shapes.size(),
                      types_.name(instance ? instance : impl.type), 1, Shape::Style::Instance});
  }

  std::vector<Example> searchShapes(const std::vector<Shape>& shapes,
                                    llvm::MapVector<uint64_t, std::vector<Row>>& byShape,
                                    const std::vector<Row>& wildcards, size_t columns) {
    // If a shape is listed nowhere, the wildcards alone decide: the others can only match more.
    bool listsAll =
        llvm::all_of(shapes, [&](const Shape& shape) { return byShape.contains(shape.key); });
    std::vector<Example> rest = listsAll ? std::vector<Example>() : search(wildcards, columns - 1);
    if (!listsAll && rest.empty()) return {};

    std::vector<Example> found;
    for (const Shape& shape : shapes) {
      if (!listsAll && byShape.contains(shape.key)) continue;
      std::vector<Row> rows = std::move(byShape[shape.key]);
      for (const Row& row : wildcards) rows.emplace_back(row).append(shape.partCount, nullptr);
      for (Example& example : search(std::move(rows), columns - 1 + shape.partCount))
        found.push_back(wrap(std::move(example), shape));
      if (found.size() > MostExamples) break;
    }
    return found;
  }

  /// Replaces the first columns of `example` by the one pattern that they are the parts of.
  static Example wrap(Example example, const Shape& shape) {
    SmallVector<std::string> parts;
    while (parts.size() < shape.partCount) parts.push_back(example.pop_back_val());
    if (shape.style == Shape::Style::Literal)
      example.push_back(shape.name);
    else if (shape.style == Shape::Style::Instance)
      example.push_back(parts.front() == "_" ? "_ " + shape.name : parts.front());
    else
      example.push_back(shape.name + "[" + llvm::join(parts, ", ") + "]");
    return example;
  }

  static constexpr size_t MostExamples = 8;
  static constexpr size_t MostRowsVisited = 3'000'000;
  Context& context_;
  ir::Types& types_;
  size_t rowsVisited_ = 0;
};

} // namespace

std::vector<std::string> findUnmatched(Context& context, ArrayRef<Pattern*> patterns) {
  std::vector<Row> rows;
  for (const Pattern* pattern : patterns) rows.push_back({pattern});
  std::vector<std::string> unmatched;
  Searcher searcher(context);
  for (Example& example : searcher.search(std::move(rows), 1))
    unmatched.push_back(std::move(example.front()));
  if (!searcher.hasGivenUp()) return unmatched;
  context.diagnostics
      .error(ErrorKind::LimitSize, patterns.front()->location,
             "these patterns overlap in too many ways to see whether they cover everything")
      .help("end with `_ => ..`, or match on fewer values at once");
  return {};
}

} // namespace glen::sema
