#include "sema/declare/qualifiers.h"

#include "sema/index/indexer.h"

namespace glen::sema {

Qualifier findQualifier(Context& context, Node node, FileId file) {
  if (!node.is(NodeKind::Name) && !(node.is(NodeKind::Member) && node[0].is(NodeKind::Name)))
    return {};
  syntax::Name name{node.symbol(), node.location()};
  Viewpoint from{file};
  if (node.is(NodeKind::Member)) {
    from.within = findQualifier(context, node[0], file).package;
    if (!from.within) return {};
  }
  if (context.names.nearest(Namespace::Constant, name, from)) return {};
  if (!from.within && node.size() == 0)
    if (ir::PackageId package = context.names.packageNamed(name, file)) return {package};

  const Names::Entry* entry = context.names.nearest(Namespace::Type, name, from);
  if (!entry) return {};
  AliasId alias(entry->index);
  NominalId named =
      entry->isAlias ? context.aliases[alias].nominal(context.types) : NominalId(entry->index);
  if (!named || context.types.nominals[named].kind != ir::NominalKind::Enum) return {};
  context.record(name.location,
                 entry->isAlias ? describeAlias(context, alias, context.types.nominals[named].self)
                                : describeType(context, named));
  return {.enumeration = named};
}

std::optional<Viewpoint> viewpointOf(Context& context, Node node, FileId file) {
  Node written = node.qualifier();
  if (!written) return Viewpoint{file};
  if (ir::PackageId package = findQualifier(context, written, file).package)
    return Viewpoint{.file = file, .within = package};
  if (!context.input.isIncomplete)
    context.diagnostics
        .error(ErrorKind::NameUnknown, written.location(),
               format("this file imports no package called `{0}`", written.symbol()))
        .help("a package is called by its last folder, or by the name after its `as`");
  return std::nullopt;
}

} // namespace glen::sema
