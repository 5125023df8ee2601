// Explains why a call has no meaning.
#include "ir/print.h"
#include "sema/calls/deriver.h"
#include "sema/calls/resolver.h"
#include "sema/constants/fold.h"
#include "sema/declare/type_rules.h"

namespace glen::sema {
namespace {

/// Whether some overload fails for a reason that is worth more to the user than a missing bound.
bool isNearMiss(ArrayRef<Rejection> rejections) {
  return llvm::any_of(rejections, [&](const Rejection& rejection) {
    return rejection.reason.kind == ErrorKind::TypeMismatch ? !rejection.reason.fix.empty()
                                                            : rejections.size() == 1;
  });
}

std::vector<Rejection> rejectByArity(ArrayRef<Candidate> candidates) {
  std::vector<Rejection> rejections;
  for (const Candidate& candidate : candidates) {
    size_t count = candidate.signature->parameters.size();
    std::string reason = format("it takes {0} argument{1}", count, count == 1 ? "" : "s");
    rejections.push_back({candidate, {ErrorKind::TypeNoOverload, {}, reason}});
  }
  return rejections;
}

TypeId widerOf(const ir::Types& types, TypeId a, TypeId b) {
  auto widthOf = [&](TypeId id) {
    return std::pair(types[id].isFloat(), types[id].isNumber() ? types[id].bits() : 0);
  };
  return widthOf(a) < widthOf(b) ? b : a;
}

/// Those with a known fix come first, and then the nearest.
bool isMoreTelling(const Rejection& a, const Rejection& b) {
  return std::tuple(a.reason.fix.empty(), a.candidate.rank.distance, a.candidate.function) <
         std::tuple(b.reason.fix.empty(), b.candidate.rank.distance, b.candidate.function);
}

/// The user's struct or enum for which `#!Derive` would give the function that `call` lacks.
const ir::Nominal* findDerivable(const ir::Program& program, const Call& call) {
  if (!namesDerivableFunction(call)) return nullptr;
  auto nominalOf = [&](const Argument& argument) {
    return argument.expr ? program.types.nominalOf(program.types.unborrowed(argument.expr->type))
                         : nullptr;
  };
  const ir::Nominal* nominal = nominalOf(call.arguments.front());
  bool mayDerive = nominal && nominal == nominalOf(call.arguments.back()) &&
                   !program.isLibrary(*nominal) && !nominal->isInterface() &&
                   nominal->kind != ir::NominalKind::Lambda;
  return mayDerive ? nominal : nullptr;
}

/// What Glen has in place of a method that other languages give to one of the library's types.
StringRef adviceForHabit(const ir::Program& program, const Call& call) {
  struct Habit {
    StringRef type;
    StringRef method;
    StringRef advice;
  };
  static constexpr Habit Habits[] = {
      {"HashMap", "add", "Glen calls it `put`"},
      {"HashMap", "insert", "Glen calls it `put`"},
      {"List", "count", "`len` counts all the elements, and `countWhere` those that pass a test"},
      {"List", "push", "Glen calls it `add`"},
      {"Mutex", "lock", "a mutex is locked for the time of a lambda: `.with(value => ..)`"},
      {"Receiver", "close", "a channel's end is closed by dropping it: `drop(receiver)`"},
      {"Result", "get", "Glen calls it `expect(message)`"},
      {"Result", "unwrap", "Glen calls it `expect(message)`"},
      {"Sender", "close", "a channel's end is closed by dropping it: `drop(sender)`"},
      {"Task", "join", "`join` takes the task over; for a list of them, write `tasks.joinAll()`"},
  };
  const Expr* receiver = call.arguments.empty() ? nullptr : call.arguments.front().expr;
  if (!receiver) return "";
  const ir::Type& given = program.types[receiver->type];
  const ir::Nominal* nominal = program.types.nominalOf(
      given.isRef() ? given.element() : program.types.unborrowed(receiver->type));
  if (!nominal || !program.isLibrary(*nominal)) return "";
  for (const Habit& habit : Habits)
    if (habit.type == spelling(nominal->name) && habit.method == spelling(call.name))
      return habit.advice;
  bool isCollection =
      llvm::is_contained({"Range", "InclusiveRange", "HashMap", "HashSet", "Deque", "SortedMap"},
                         spelling(nominal->name));
  if (isCollection && call.name == word::Next) return "it is not an iterator, but its `.iter()` is";
  if (!llvm::is_contained({"map", "filter", "fold", "sum", "countWhere", "toList"},
                          spelling(call.name)))
    return "";
  if (isCollection)
    return "it is not a span; with `import stdlib.iter.*;`, its `.iter()` has `map`, `filter`, "
           "`sum`, `count` and `toList`";
  if (llvm::is_contained({"Entries", "Chunks", "ReadOnlyChunks", "Split", "Windows"},
                         spelling(nominal->name)))
    return "it is an iterator, to which `import stdlib.iter.*;` gives `map`, `filter`, `sum`, "
           "`count` and `toList`";
  return "";
}

} // namespace

std::string CallResolver::describeArguments(const Call& call) {
  return "(" +
         commaList(call.arguments,
                   [&](const Argument& argument) {
                     bool hasType =
                         argument.expr || argument.deferred.untyped() != syntax::Untyped::No;
                     return hasType ? types_.name(valueType(argument)) : "..";
                   }) +
         ")";
}

std::string CallResolver::describe(const Candidate& candidate) const {
  Symbol name = candidate.function ? context_.program.functions[candidate.function].name
                                   : function_.generics->bounds[candidate.bound].name;
  const ir::Signature* signature =
      candidate.arrangement ? candidate.arrangement->declared : candidate.signature;
  return "`" + ir::describeSignature(types_, name, *signature, candidate.generics) + "`";
}

/// The library's own lines would only distract, so its functions have no location here.
Location CallResolver::locationOf(const Candidate& candidate) const {
  if (candidate.bound) return function_.generics->bounds[candidate.bound].location;
  const ir::Function& function = context_.program.functions[candidate.function];
  return context_.program.isLibrary(function) ? Location() : function.location;
}

Diagnostic CallResolver::explainUnknownFunction(const Call& call, ArrayRef<Symbol> localNames) {
  if (NominalId enumeration = call.qualifier.enumeration) {
    return {ErrorKind::NameUnknown, call.location,
            format("`{0}` has no variant `{1}`", types_.nominals[enumeration].name, call.name)};
  }
  if (call.name == word::ToEnum) {
    return Diagnostic{ErrorKind::TypeNoOverload, call.location,
                      "`toEnum` needs an enum with values as its type argument, and one integer"}
        .help("write `toEnum<Key>(n)`, with the enum for `Key`");
  }
  if (call.name == word::Spawn && call.arguments.size() == 1 && call.arguments.front().expr &&
      types_.is(call.arguments.front().expr->type, ir::NominalKind::Lambda)) {
    return Diagnostic{ErrorKind::TypeMismatch, call.location,
                      "`spawn` needs a call of a named function"}
        .help("put the work in a function, and pass it what it needs");
  }
  Viewpoint from{.file = fileOf(call), .within = call.qualifier.package};
  const Names::Entry* type =
      context_.names.nearest(Namespace::Type, {call.name, call.location}, from);
  if (type && !type->isAlias) {
    const ir::Nominal& nominal = types_.nominals[NominalId(type->index)];
    if (nominal.kind >= ir::NominalKind::Enum) {
      return Diagnostic{ErrorKind::TypeNoOverload, call.location,
                        format("`{0}` has no constructor of its own", call.name)}
          .help(nominal.isInterface() ? "make a struct that implements it"
                                      : "call one of its variants");
    }
    if (context_.program.isLibrary(nominal)) {
      return Diagnostic{ErrorKind::NamePrivate, call.location,
                        format("the constructor of `{0}` is private to the library", call.name)}
          .help("call a function of its package that gives one");
    }
  }
  Diagnostic unknown = context_.names.explainUnknown(
      Namespace::Function, {call.name, call.location}, from, "function", localNames);
  const Argument* receiver = call.arguments.empty() ? nullptr : &call.arguments.front();
  if (!receiver || !receiver->expr || receiver->passing != Passing::Receiver) return unknown;
  const ir::Nominal* nominal = types_.nominalOf(types_.unborrowed(receiver->expr->type));
  auto isField = [&](const ir::Field& field) { return field.name == call.name; };
  if (nominal && nominal->variants.size() == 1 &&
      llvm::any_of(nominal->variants.front().fields, isField))
    unknown.help(format("`{0}` is a field that cannot be called: leave out the `()`", call.name));
  return unknown;
}

/// A call on a type parameter that nothing fits needs a bound.
std::optional<Diagnostic> CallResolver::explainMissingBound(const Call& call) {
  auto isGeneric = [&](const Argument& argument) {
    return argument.expr && types_.is(types_.unborrowed(argument.expr->type), TypeKind::Parameter);
  };
  if (llvm::none_of(call.arguments, isGeneric)) return std::nullopt;

  std::string result = call.expected ? types_.name(call.expected) : "R";
  if (std::optional<ir::Operation> operation = operationNamed(call.name, call.arguments.size())) {
    TypeId operand = types_.unborrowed(valueType(call.arguments.front()));
    result = ir::isComparison(*operation) ? "bool" : types_.name(operand);
  }
  if (call.name == word::Hash) result = "u64";
  std::string bound =
      format("func{0}{1}{2} {3}", call.name == word::Call ? "" : " ",
             call.name == word::Call ? Symbol() : call.name, describeArguments(call), result);
  Diagnostic missing{
      ErrorKind::TypeMissingBound, call.location,
      format("nothing promises a `{0}` for {1}", call.name, describeArguments(call))};
  auto isLambda = [&](const Argument& argument) {
    return argument.expr && types_.is(argument.expr->type, ir::NominalKind::Lambda);
  };
  // No bound can name the type of a lambda.
  if (llvm::any_of(call.arguments, isLambda)) return missing;
  return missing.help(format("add the bound `where {0}`{1}", bound,
                             result == "R" ? ", with its result's type for `R`" : ""));
}

Diagnostic CallResolver::explainNoMatch(const Call& call, ArrayRef<Symbol> localNames) {
  Diagnostic failure = explainCandidates(call, localNames);
  StringRef advice = adviceForHabit(context_.program, call);
  if (!advice.empty() && suggestHiddenOverload(call).empty()) failure.help(advice.str());
  return failure;
}

Diagnostic CallResolver::explainCandidates(const Call& call, ArrayRef<Symbol> localNames) {
  SmallVector<Candidate, 4> candidates = findCandidates(call);
  std::vector<Rejection> rejections;
  for (Candidate& candidate : candidates) {
    Diagnostic reason{ErrorKind::TypeMismatch, call.location, ""};
    if (arrange(call, call.arguments.size(), candidate, &reason))
      fit(call, candidate, {}, &reason);
    else if (reason.kind != ErrorKind::TypeArgumentName)
      continue;
    rejections.push_back({candidate, std::move(reason)});
  }
  // A call that only breaks a rule of views, moves or regions is reported as that.
  for (Rejection& rejection : rejections)
    if (!errorName(rejection.reason.kind).starts_with("type.")) return rejection.reason;

  bool isOperator = isOperatorName(call.name);
  bool mayLackBound = isOperator || !isNearMiss(rejections);
  if (std::optional<Diagnostic> missing = mayLackBound ? explainMissingBound(call) : std::nullopt)
    if (!candidates.empty() || isOperator || call.name == word::Call ||
        explainUnknownFunction(call, localNames).fix.empty())
      return *missing;
  if (rejections.size() == 1 && !isOperator) {
    auto& [only, reason] = rejections.front();
    if (std::string help = suggestHiddenOverload(call); !help.empty() && reason.fix.empty())
      reason.help(help);
    if (!call.isInLibrary) reason.note(locationOf(only), "in this call of " + describe(only));
    return reason;
  }
  if (call.name == word::Call && !call.arguments.empty()) return explainNotCallable(call);
  bool isBuiltin = isOperator || call.name == word::Not || ir::basicTypeNamed(call.name);
  if (candidates.empty() && !isBuiltin) return explainUnknownFunction(call, localNames);
  Diagnostic failure =
      explainOverloads(call, rejections.empty() ? rejectByArity(candidates) : rejections);
  if (const ir::Nominal* lacking = findDerivable(context_.program, call))
    failure.help(format("put `#!Derive({0})` on `{1}`, or declare that function for it", call.name,
                        lacking->name));
  else if (std::string help = isBuiltin ? "" : suggestHiddenOverload(call); !help.empty())
    failure.help(help);
  return failure;
}

Diagnostic CallResolver::explainNotCallable(const Call& call) {
  Diagnostic failure{ErrorKind::TypeNoOverload, call.location,
                     format("{0} cannot be called with these arguments",
                            quoted(valueType(call.arguments.front())))};
  std::string help = suggestHiddenOverload(call);
  return help.empty() ? failure : failure.help(help);
}

/// Says how to see a function that takes the receiver, in a package that is not imported here.
std::string CallResolver::suggestHiddenOverload(const Call& call) {
  if (call.arguments.empty() || !call.arguments.front().expr) return "";
  for (const Names::Entry& entry : context_.names.all(Namespace::Function, call.name)) {
    const ir::Function& function = context_.program.functions[FunctionId(entry.index)];
    if (entry.isPrivate || context_.names.distance(entry, {fileOf(call), {}}) ||
        !takesReceiver(call, {.signature = &function.signature, .generics = function.generics}))
      continue;
    return format("its `{0}` is not visible here; write `import {1}.*;`", call.name,
                  context_.program.packages[function.package].name);
  }
  return "";
}

/// The expected type could have said what `parameter` is. If it did not, the arguments disagree
/// with it, and that is the error.
Diagnostic CallResolver::explainUnknownTypeArgument(const Call& call, const Candidate& candidate,
                                                    TypeId parameter) {
  if (call.expected && call.expected != ir::VoidType) {
    Candidate again = candidate;
    Diagnostic mismatch{};
    if (!fit(call, again, call.expected, &mismatch)) return mismatch;
    const ir::Type& wanted = types_[types_.unborrowed(call.expected)];
    const ir::Type& given = types_[types_.unborrowed(candidate.signature->result.id)];
    bool mayConvert = wanted.isSpan() || given.kind == TypeKind::Parameter ||
                      (wanted.nominal() && types_.nominals[wanted.nominal()].isInterface());
    if (!mayConvert && (wanted.kind != given.kind || wanted.nominal() != given.nominal()))
      return {ErrorKind::TypeMismatch, call.location,
              format("expected {0}, but found {1}", quoted(call.expected),
                     quoted(candidate.signature->result.id))};
  }
  return Diagnostic{
      ErrorKind::TypeCannotInfer, call.location,
      format("nothing here says what `{0}` is in {1}", types_.name(parameter), describe(candidate))}
      .help(call.isInLibrary ? "write the element type"
                             : format("write the type arguments, as in `{0}<..>(..)`, or declare "
                                      "the type of what takes the value",
                                      call.name));
}

/// Lists why each overload does not fit, unless there is something simpler to say.
Diagnostic CallResolver::explainOverloads(const Call& call, std::vector<Rejection> rejections) {
  bool isSubscript = call.name == word::Subscript && !call.arguments.empty();
  Diagnostic failure{isSubscript ? ErrorKind::TypeNotIndexable : ErrorKind::TypeNoOverload,
                     call.location,
                     format("no `{0}` takes {1}", call.name, describeArguments(call))};
  auto isNumeric = [&](const Argument& argument) { return isNumber(types_, valueType(argument)); };
  if (isOperatorName(call.name) && call.arguments.size() == 2 &&
      llvm::all_of(call.arguments, isNumeric) &&
      valueType(call.arguments[0]) != valueType(call.arguments[1]))
    return failure.help(format(
        "no conversion is implicit; convert one operand, as in `{0}(n)`",
        types_.name(widerOf(types_, valueType(call.arguments[0]), valueType(call.arguments[1])))));
  if (isSubscript && !hasElements(types_.unborrowed(valueType(call.arguments.front())))) {
    llvm::erase_if(rejections, [&](const Rejection& rejection) {
      return !locationOf(rejection.candidate) && !takesReceiver(call, rejection.candidate);
    });
    auto describeParameter = [&](const Argument& argument) {
      return "_ " + types_.name(valueType(argument));
    };
    if (rejections.empty() &&
        types_.is(types_.unborrowed(valueType(call.arguments.front())), TypeKind::Tuple))
      return failure.help(
          "take a tuple apart with a pattern, as in `[start, part]`, or read its `.0`");
    if (std::string help = suggestHiddenOverload(call); !help.empty()) return failure.help(help);
    if (rejections.empty())
      return failure.help(
          format("declare `func []({0}) ..`", commaList(call.arguments, describeParameter)));
  }
  constexpr size_t MostListed = 8;
  llvm::sort(rejections, isMoreTelling);
  for (const Rejection& rejection : ArrayRef(rejections).take_front(MostListed)) {
    failure.note(locationOf(rejection.candidate),
                 format("{0}: {1}", describe(rejection.candidate), rejection.reason.message));
  }
  if (rejections.size() > MostListed)
    failure.note({}, format("and {0} more", rejections.size() - MostListed));
  return rejections.empty() ? failure : failure.help(rejections.front().reason.fix);
}

Diagnostic CallResolver::explainAmbiguity(const Call& call, const Candidate& first,
                                          const Candidate& second) {
  return Diagnostic{ErrorKind::TypeAmbiguousCall, call.location,
                    format("two `{0}`s fit {1} equally well", call.name, describeArguments(call))}
      .note(locationOf(first), "one is " + describe(first))
      .note(locationOf(second), "the other is " + describe(second));
}

} // namespace glen::sema
