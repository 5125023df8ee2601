// `parallel foreach`. Its body becomes a lambda from a position to that iteration's value. The
// lambda meets a pure bound in stdlib/core/parallel.glen, which is what freezes everything around
// it.
#include "sema/body/body_checker.h"

namespace glen::sema {
namespace {

/// The first field of either kind is its start.
bool isAnyRange(const Context& context, TypeId type) {
  return llvm::is_contained({context.library.range, context.library.inclusiveRange},
                            context.types[type].nominal());
}

/// The place that a loop runs over, as it is written: `world.cells` in `world.cells.parts(8)`.
Node placeIn(Node source) {
  while (source.is(NodeKind::MethodCall) || source.is(NodeKind::Borrow) ||
         source.is(NodeKind::Ref)) {
    bool isMethod = source.is(NodeKind::MethodCall);
    if (isMethod && !llvm::is_contained({"parts", "span"}, spelling(source[0].symbol()))) break;
    source = source[isMethod ? 1 : 0];
  }
  return source;
}

bool isSamePath(Node a, Node b) {
  if (a.kind() != b.kind() || a.symbol() != b.symbol()) return false;
  return a.is(NodeKind::Name) || (a.is(NodeKind::Member) && isSamePath(a[0], b[0]));
}

/// A method's name and a lambda's parameter are not the local of that name.
Node findMention(Node node, Node place) {
  if (!node || isSamePath(node, place)) return node;
  Node root = place;
  while (root.is(NodeKind::Member)) root = root[0];
  auto hidesRoot = [&](Node parameter) { return parameter.symbol() == root.symbol(); };
  if (node.is(NodeKind::Lambda) && llvm::any_of(node.children(1), hidesRoot)) return {};
  for (Node child : node.children(node.is(NodeKind::MethodCall) ? 1 : 0))
    if (Node found = findMention(child, place)) return found;
  return {};
}

} // namespace

Expr* BodyChecker::checkParallel(Node node, TypeId expected) {
  Location location = node.location();
  Expr* source = check(node[1]);
  TypeId type = types_.unborrowed(source->type);
  TypeId element = type == ir::StrType ? TypeId() : spanElement(type);
  bool bindsRef = node[0].is(NodeKind::Binding) && node[0].has(NodeFlag::ByRef);
  if (bindsRef && types_[type].nominal() == context_.library.parts)
    return failed(ErrorKind::TypeNotIterable, node[0].location(),
                  "a part is a span already, and needs no `ref`", "write `[start, part]`");
  if ((element && bindsRef) || types_[type].nominal() == context_.library.parts)
    return checkWritingLoop(node, source, expected);
  if (element) {
    // With a writable span, a write through an element is refused for the real reason: it is
    // frozen.
    Expr* writable = convert(source, types_.make(TypeKind::Span, element), Passing::Operand);
    source = writable
                 ? writable
                 : coerce(source, types_.make(TypeKind::ReadOnlySpan, element), Passing::Operand);
  } else if (!isAnyRange(context_, type) && !isError(source)) {
    source =
        failed(ErrorKind::TypeNotIterable, source->location,
               format("a parallel loop needs a range, array, list or span, not {0}", quoted(type)),
               "collect the items first, as in `items = foreach item in .. { item };`");
  }
  if (isError(source)) return source;

  Variable* items = makeVariable({}, location, source->type);
  Expr* declared = declare(items, toValue(source));
  Expr* count = isAnyRange(context_, type)
                    ? callLibrary("iterationCount", place(items, location), location)
                    : length(place(items, location));
  return block(declared, runIterations("parallelMap", count, checkLambda(node, items), expected));
}

/// The library lends the elements to the loop, and gives each iteration a span of its own.
Expr* BodyChecker::checkWritingLoop(Node node, Expr* source, TypeId expected) {
  Location location = node.location();
  TypeId element = spanElement(types_.unborrowed(source->type));
  if (!checkWritableElements(node, element ? element : types_[source->type].element()))
    return error(location);
  Expr* items = element ? convert(source, types_.make(TypeKind::Span, element), Passing::Receiver)
                        : toValue(source);
  if (!items) {
    return failed(
        ErrorKind::RegionElements, source->location,
        format(
            "a parallel loop with `ref` writes its elements, and those of this {0} are read-only",
            quoted(source->type)),
        "to read them, leave out the `ref`");
  }
  Variable* unused = makeVariable({}, location, ir::VoidType);
  Expr* body = checkLambda(node, unused);
  if (body->kind == ExprKind::Lambda) body->lambda->writesElements = true;
  return block(
      declare(unused, nothing(location)),
      runIterations(element ? "parallelMapElements" : "parallelMapParts", items, body, expected));
}

Expr* BodyChecker::runIterations(StringRef runner, Expr* argument, Expr* body, TypeId expected) {
  Call call{.name = intern(runner), .location = body->location, .isInLibrary = true};
  call.arguments = {{argument}, {body}};
  if (expected == ir::VoidType)
    call.typeArguments = {ir::VoidType};
  else
    call.expected = expected;
  Expr* results = finishCall(call, {});
  bool hasResults = !isList(results->type) || types_[results->type].element() != ir::VoidType;
  return hasResults ? results : discard(results);
}

/// Nothing may point to an element, and the body may not name them all.
bool BodyChecker::checkWritableElements(Node loop, TypeId element) {
  if (!types_.traits(element).isPlain && !types_.is(element, TypeKind::Isolate)) {
    std::string help = "make the elements an `inl struct` of numbers and `bool`s, with no enum or "
                       "`str`, or else isolates (`'T`); or leave out the `ref`, and only read them";
    if (types_.is(element, TypeKind::Parameter))
      help = format("declare it as `{0} plain`", types_.name(element));
    else if (types_.traits(element).isImmutable)
      help = "leave out the `ref`, and make a new list: `next = parallel foreach item in items { "
             ".. };`";
    fail(ErrorKind::RegionElements, loop.location(),
         format("a parallel loop writes only plain values and isolates, and {0} is neither",
                quoted(element)))
        .help(help);
    return false;
  }
  Node mention = findMention(loop[2], placeIn(loop[1]));
  if (!mention) return true;
  fail(ErrorKind::RegionElements, mention.location(),
       "the loop is writing these elements, so its body cannot name them all")
      .note(loop[1].location(), "each iteration has only its own")
      .help("read what you need before the loop, or write into a second array");
  return false;
}

Expr* BodyChecker::checkParallelIteration(const Lambda& lambda, TypeId expected) {
  Location location = lambda.syntax.location();
  Expr* source = place(lambda.source, location);
  Expr* position = borrow(place(body_.parameters[1], location));
  Expr* item = nullptr;
  if (lambda.writesElements) {
    source = callLibrary("thaw", place(body_.parameters[2], location), location);
    if (lambda.syntax[0].is(NodeKind::Binding) && lambda.syntax[0].has(NodeFlag::ByRef))
      item = element(source, integer(0, ir::IntType, location), location);
    else
      item = aggregate(types_.make(TypeKind::Tuple, {ir::IntType, source->type}),
                       {position, source}, location);
  } else if (isAnyRange(context_, source->type)) {
    Expr* start = borrow(field(source, 0, location));
    Expr* offset = instruction(ir::Op::Convert, start->type, location, position);
    item = compute(ir::Operation::Add, start->type, location, {start, offset});
  } else {
    item = element(source, position, location);
  }
  item->isInRange = true;
  Expr* value = checkIteration(lambda.syntax, item, expected);
  return expected && expected != ir::VoidType ? coerce(value, expected) : value;
}

} // namespace glen::sema
