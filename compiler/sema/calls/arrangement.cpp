// Which parameter each argument is for, where some are named or left out.
#include "sema/calls/resolver.h"

namespace glen::sema {

bool CallResolver::arrange(const Call& call, size_t count, Candidate& candidate, Diagnostic* why) {
  ArrayRef<ir::Parameter> parameters = candidate.signature->parameters;
  if (call.argumentNames.empty() && count == parameters.size()) return true;
  auto reject = [&](ErrorKind kind, Location location, const char* pattern, Symbol name) {
    if (why) *why = {kind, location, format(pattern, name)};
    return false;
  };
  size_t positionalCount = call.positionalCount(count);
  bool isShort =
      call.argumentNames.empty() && count < parameters.size() && !parameters[count].defaultValue;
  if (positionalCount > parameters.size() || isShort)
    return reject(ErrorKind::TypeNoOverload, call.location,
                  "`{0}` takes another number of arguments", call.name);

  auto positions = llvm::to_vector<4>(llvm::seq(positionalCount));
  for (syntax::Name name : call.argumentNames) {
    const auto* named = llvm::find_if(
        parameters, [&](const ir::Parameter& each) { return each.name == name.symbol; });
    if (named == parameters.end())
      return reject(ErrorKind::TypeArgumentName, name.location, "there is no parameter named `{0}`",
                    name.symbol);
    positions.push_back(named - parameters.begin());
    if (positions.back() < positionalCount)
      return reject(ErrorKind::TypeArgumentName, name.location,
                    "`{0}` is given already, by its position", name.symbol);
  }
  for (auto [position, parameter] : llvm::enumerate(parameters)) {
    if (!parameter.defaultValue && !llvm::is_contained(positions, position))
      return reject(ErrorKind::TypeArgumentName, call.location, "nothing is given for `{0}`",
                    parameter.name);
  }

  auto arrangement =
      std::make_shared<Arrangement>(candidate.signature, *candidate.signature, positions);
  arrangement->written.parameters.clear();
  for (size_t position : positions) arrangement->written.parameters.push_back(parameters[position]);
  candidate.rank.usesDefaults = count < parameters.size();
  candidate.signature = &arrangement->written;
  candidate.arrangement = std::move(arrangement);
  return true;
}

} // namespace glen::sema
