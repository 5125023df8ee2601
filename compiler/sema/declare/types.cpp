// Types may mention one another in any order, so they are completed in several passes.
#include "ir/bytes.h"
#include "sema/constants/fold.h"
#include "sema/declare/generics_builder.h"
#include "support/internal_error.h"
#include "support/limits.h"

namespace glen::sema {
namespace {

using ir::NominalKind;

NominalKind kindOf(const syntax::TypeDeclaration& syntax) {
  const syntax::Modifiers& modifiers = syntax.modifiers;
  if (syntax.keyword == word::Enum) return NominalKind::Enum;
  if (syntax.keyword == word::Interface)
    return modifiers.has(word::Imm) ? NominalKind::SharedInterface : NominalKind::Interface;
  if (modifiers.has(word::Ref)) return NominalKind::RefStruct;
  bool isInline = modifiers.has(word::Inl) || modifiers.has(word::Imm);
  return isInline ? NominalKind::InlineStruct : NominalKind::Object;
}

class TypeDeclarer {
public:
  explicit TypeDeclarer(Context& context)
      : context_(context), types_(context.types), diagnostics_(context.diagnostics) {}

  void run() {
    for (FileId file : context_.input.files.ids()) declareNames(file);
    findLibraryTypes();
    for (NominalId id : types_.nominals.ids()) resolveFields(id, /*isProvisional=*/true);
    containments_ = IdVector<NominalId, Containment>(types_.nominals.size());
    for (NominalId id : types_.nominals.ids()) findContainment(id);
    for (FileId file : context_.input.files.ids()) findDrops(file);
    findLinearTypes();
    for (AliasId id : context_.aliases.ids()) TypeResolver::checkAlias(context_, id);
    for (NominalId id : types_.nominals.ids()) resolveFields(id, /*isProvisional=*/false);
    for (NominalId id : types_.nominals.ids()) finish(id);
  }

private:
  /// What an inline type holds in place.
  struct Containment {
    Progress progress = Progress::NotStarted;
    llvm::SmallDenseSet<TypeId, 2> parameters;
  };

  void declareNames(FileId file) {
    const syntax::File& syntax = context_.input.files[file].syntax;
    for (const syntax::TypeDeclaration& type : syntax.types) declare(type, file);
    for (const syntax::AliasDeclaration& alias : syntax.aliases) {
      rejectBuiltinName(alias.name);
      AliasId id = context_.aliases.add({.syntax = &alias, .file = file});
      context_.names.declare(
          Namespace::Type, alias.name.symbol,
          {id.index, file, alias.name.location, alias.modifiers.has(word::Priv), /*isAlias=*/true});
    }
    for (const syntax::ConstDeclaration& constant : syntax.constants) {
      ConstId id = context_.consts.add({.syntax = &constant, .file = file});
      context_.names.declare(
          Namespace::Constant, constant.name.symbol,
          {id.index, file, constant.name.location, constant.modifiers.has(word::Priv)});
    }
  }

  void declare(const syntax::TypeDeclaration& syntax, FileId file) {
    ir::Generics& generics = context_.program.generics.emplace_back();
    GenericsBuilder(context_, file, generics).declareParameters(syntax.generics);
    ir::Nominal nominal{context_.declaration(syntax.name, file, syntax.modifiers.has(word::Priv))};
    nominal.kind = kindOf(syntax);
    nominal.generics = &generics;
    nominal.self = types_.instance(NominalId(types_.nominals.size()), generics.parameters);
    nominal.isImm = syntax.modifiers.has(word::Imm);
    nominal.isPacked = syntax.modifiers.has(word::Packed);
    nominal.isUnion = syntax.modifiers.has(word::Union);
    nominal.isSealed = syntax.modifiers.has(word::Sealed);
    nominal.dropsParameter.resize(generics.parameters.size());
    applyAttributes(syntax, nominal);
    for (TypeId parameter : generics.parameters) {
      ir::TypeParameter& declared = types_.parameter(parameter);
      declared.promises.isImm |= nominal.isImm && !declared.isSize;
      completePromises(declared.promises);
    }
    rejectBuiltinName(syntax.name);
    Names::Entry entry{static_cast<uint32_t>(types_.nominals.size()), file, nominal.location,
                       nominal.isPrivate};
    context_.names.declare(Namespace::Type, nominal.name, entry);
    types_.nominals.add(std::move(nominal));
    context_.typeSources.add({&syntax, file, &generics});
  }

  void rejectBuiltinName(syntax::Name name) {
    if (!ir::basicTypeNamed(name.symbol)) return;
    diagnostics_.error(ErrorKind::NameDuplicate, name.location,
                       format("`{0}` is a built-in type", name.symbol));
  }

  void applyDerive(const syntax::Attribute& attribute, ir::Nominal& nominal) {
    for (syntax::Name name : attribute.arguments) {
      if (llvm::is_contained({word::Equal, word::Hash, word::Str, word::Clone, word::Less},
                             name.symbol)) {
        nominal.derived.push_back(name.symbol);
        continue;
      }
      diagnostics_
          .error(ErrorKind::SyntaxModifier, name.location,
                 format("`{0}` cannot be derived", name.symbol))
          .help("a type can derive `==`, `hash`, `str`, `clone` and `<`");
    }
  }

  void applyAlign(const syntax::Attribute& attribute, ir::Nominal& nominal) {
    Symbol written = attribute.argument();
    uint64_t alignment = written ? parseInteger(written).value_or(0) : 0;
    if (llvm::isPowerOf2_64(alignment) && alignment <= limits::Alignment) {
      nominal.leastAlignment = alignment;
      return;
    }
    diagnostics_.error(ErrorKind::SyntaxModifier, attribute.name.location,
                       format("`#!Align` takes a power of two, up to {0}", limits::Alignment));
  }

  void apply(const syntax::Attribute& attribute, ir::Nominal& nominal) {
    StringRef name = spelling(attribute.name.symbol);
    bool isStruct = nominal.kind < NominalKind::Enum;
    if (name == "Derive" && !nominal.isInterface() && !nominal.isUnion &&
        !attribute.arguments.empty())
      applyDerive(attribute, nominal);
    else if (name == "Align" && isStruct)
      applyAlign(attribute, nominal);
    else if (name == "NoSend" && isStruct && !nominal.isImm)
      nominal.isNoSend = true;
    else if (name == "MustUse" && context_.program.isLibrary(nominal))
      nominal.mustBeUsed = true;
    else if (name == (nominal.isInterface() ? "DeriveInterfaceDrop" : "DeriveStructDrop") &&
             !nominal.isImm)
      nominal.isLinear = true;
    else
      diagnostics_.error(ErrorKind::SyntaxModifier, attribute.name.location,
                         format("`#!{0}` does not apply to this type", name));
  }

  void applyAttributes(const syntax::TypeDeclaration& syntax, ir::Nominal& nominal) {
    for (const syntax::Attribute& attribute : syntax.modifiers.attributes)
      apply(attribute, nominal);
    auto isDrop = [](const auto& method) { return method.name.symbol == word::Drop; };
    if (llvm::any_of(syntax.methods, isDrop)) nominal.isLinear = false;
  }

  void findLibraryTypes() {
    auto find = [&](StringRef name) {
      for (const Names::Entry& entry : context_.names.all(Namespace::Type, intern(name)))
        if (context_.names.isInLibrary(entry)) return NominalId(entry.index);
      llvm::report_fatal_error("the standard library does not declare " + name);
    };
    context_.library = {find("List"),  find("Opt"),         find("Result"),
                        find("Range"), find("SharedLocal"), find("InclusiveRange"),
                        find("Error"), find("Parts"),       find("CFunction")};
    types_.nominals[context_.library.cFunction].isCFunction = true;
    context_.program.isolates = {find("Isolated"), find("OpenState")};
    for (size_t count : llvm::seq_inclusive<size_t>(0, limits::FunctionTypeParameters)) {
      context_.library.functions.push_back(find(format("Function{0}", count)));
      context_.library.pureFunctions.push_back(find(format("PureFunction{0}", count)));
      types_.nominals[context_.library.functions.back()].isFunctionType = true;
      ir::Nominal& pure = types_.nominals[context_.library.pureFunctions.back()];
      pure.isFunctionType = pure.isPureFunctionType = true;
    }
  }

  void resolveFields(NominalId id, bool isProvisional) {
    const TypeSource& source = context_.typeSources[id];
    TypeResolver resolver(context_, source.file, *source.generics);
    if (isProvisional) resolver.makeProvisional();
    std::vector<ir::Variant>& variants = types_.nominals[id].variants;
    variants.resize(source.syntax->variants.size());
    for (auto [variant, syntax] : llvm::zip(variants, source.syntax->variants)) {
      variant.name = syntax.name.symbol;
      variant.fields.resize(syntax.fields.size());
      for (auto [field, written] : llvm::zip(variant.fields, syntax.fields)) {
        if (field.type.id == ir::ErrorType) continue;
        field = {written.name.symbol, written.name.location, resolver.resolveDeclared(written.type),
                 written.isSettable || types_.nominals[id].isUnion, written.isPrivate};
      }
    }
  }

  /// Cuts each cycle of inline types by poisoning the field that closes it.
  void findContainment(NominalId id) {
    if (containments_[id].progress != Progress::NotStarted) return;
    containments_[id].progress = Progress::Started;
    path_.push_back(id);
    for (ir::Variant& variant : types_.nominals[id].variants)
      for (ir::Field& field : variant.fields)
        if (!addContents(field.type.id, field)) field.type = {ir::ErrorType, {}};
    path_.pop_back();
    containments_[id].progress = Progress::Finished;
  }

  bool addContents(TypeId id, const ir::Field& field) {
    const ir::Type& type = types_[id];
    auto add = [&](TypeId inner) { return addContents(inner, field); };
    switch (type.kind) {
      case TypeKind::Parameter: containments_[path_.back()].parameters.insert(id); return true;
      case TypeKind::Tuple:
      case TypeKind::FixedArray:
      case TypeKind::Borrow:
      case TypeKind::Isolate: return llvm::all_of(type.arguments, add);
      case TypeKind::Nominal: break;
      default: return true;
    }
    const ir::Nominal& nominal = *types_.nominalOf(id);
    if (!nominal.isInline()) return true;
    if (!checkContainable(type.nominal(), field)) return false;
    findContainment(type.nominal());
    for (auto [parameter, argument] : llvm::zip(nominal.generics->parameters, type.arguments))
      if (containments_[type.nominal()].parameters.contains(parameter) && !add(argument))
        return false;
    return true;
  }

  bool checkContainable(NominalId id, const ir::Field& field) {
    if (path_.size() > limits::ExpressionHeight) {
      diagnostics_.error(ErrorKind::LimitNesting, field.location, "inline types nest too deeply");
      return false;
    }
    if (containments_[id].progress != Progress::Started || !types_.nominals[id].isInline())
      return true;
    std::string cycle;
    for (NominalId step : llvm::make_range(llvm::find(path_, id), path_.end()))
      cycle += format("`{0}` holds ", types_.nominals[step].name);
    diagnostics_
        .error(ErrorKind::TypeContainsItself, field.location,
               format("an inline type cannot contain itself: {0}`{1}`", cycle,
                      types_.nominals[id].name))
        .help("put it behind an object, such as a plain `struct` or a `List`");
    return false;
  }

  /// Signatures are not resolved yet, so the drops are known by their syntax, and get their ids
  /// in `declareFunctions`.
  void findDrops(FileId file) {
    TypeResolver resolver(context_, file, *context_.noGenerics);
    for (const syntax::FunctionDeclaration& function :
         context_.input.files[file].syntax.functions) {
      if (function.name.symbol != word::Drop || function.parameters.size() != 1) continue;
      Node type = function.parameters.front().type;
      auto isType = [&](const auto& parameter) { return parameter.name.symbol == type.symbol(); };
      NominalId id = llvm::any_of(function.generics.parameters, isType)
                         ? NominalId()
                         : resolver.findNominal(type);
      if (id) addDrop(types_.nominals[id], function, file);
    }
  }

  void addDrop(ir::Nominal& nominal, const syntax::FunctionDeclaration& function, FileId file) {
    auto reject = [&](const char* pattern) {
      diagnostics_.error(ErrorKind::TypeDrop, function.name.location,
                         format(pattern, nominal.name));
    };
    if (nominal.isInterface() && function.parameters.front().isVirtual) {
      nominal.isLinear = false;
    } else if (nominal.kind != NominalKind::Object && nominal.kind != NominalKind::RefStruct) {
      reject("`{0}` cannot have a `drop`: only objects and ref structs can");
    } else if (nominal.package != context_.input.files[file].package) {
      reject("the `drop` of `{0}` must be in the package that declares it");
    } else if (nominal.declaredDrop) {
      reject("`{0}` has a `drop` already");
    } else {
      nominal.isLinear = false;
      nominal.declaredDrop = context_.program.functions.add({});
      context_.functionSources.grow(nominal.declaredDrop) = {&function, file};
    }
  }

  void findLinearTypes() {
    // A `drop` that was lost to a syntax error may have been that of any type.
    if (context_.names.mayBeLost(word::Drop))
      for (ir::Nominal& nominal : types_.nominals) nominal.isLinear = false;
    for (bool isChanged = true; isChanged;) {
      isChanged = false;
      for (ir::Nominal& nominal : types_.nominals) {
        if (nominal.declaredDrop) continue;
        for (const ir::Variant& variant : nominal.variants)
          for (const ir::Field& field : variant.fields)
            isChanged |= addDropped(nominal, field.type.id);
      }
    }
  }

  /// Records that to drop `owner` is to drop a `dropped`, and says whether that is news.
  bool addDropped(ir::Nominal& owner, TypeId dropped) {
    const ir::Type& type = types_[dropped];
    if (type.kind == TypeKind::Parameter) {
      ArrayRef<TypeId> parameters = owner.generics->parameters;
      return !std::exchange(
          owner.dropsParameter[llvm::find(parameters, dropped) - parameters.begin()], true);
    }
    const ir::Nominal* nominal = types_.nominalOf(dropped);
    bool owns = llvm::is_contained(
        {TypeKind::Tuple, TypeKind::FixedArray, TypeKind::Array, TypeKind::Isolate}, type.kind);
    bool isNews = nominal && nominal->isLinear && !std::exchange(owner.isLinear, true);
    for (auto [index, argument] : llvm::enumerate(type.arguments))
      if (nominal ? nominal->dropsParameter[index] : owns) isNews |= addDropped(owner, argument);
    return isNews;
  }

  void finish(NominalId id) {
    WorkingOn working(types_.nominals[id].location);
    const TypeSource& source = context_.typeSources[id];
    ir::Nominal& nominal = types_.nominals[id];
    GenericsBuilder(context_, source.file, *source.generics)
        .declareBounds(source.syntax->generics, /*arePure=*/false);
    for (ir::Bound& bound : source.generics->bounds) bound.origin = id;
    if (nominal.isPacked && !nominal.isInline()) {
      diagnostics_.error(ErrorKind::SyntaxModifier, nominal.location,
                         "only an inline struct can be `packed`");
    }
    if (nominal.isUnion) checkUnion(nominal);
    declareEnumValues(context_, id);
    llvm::SmallDenseSet<Symbol> variantNames;
    for (auto [variant, syntax] : llvm::zip(nominal.variants, source.syntax->variants)) {
      checkUnique(variantNames, syntax.name);
      llvm::SmallDenseSet<Symbol> fieldNames;
      for (ir::Field& field : variant.fields) {
        checkUnique(fieldNames, {field.name, field.location});
        if (!checkField(nominal, field)) field.type = {ir::ErrorType, {}};
      }
    }
  }

  /// Any bytes of one field must be a value of every other.
  void checkUnion(ir::Nominal& nominal) {
    if (nominal.kind != NominalKind::InlineStruct || nominal.isImm || nominal.isLinear ||
        !nominal.generics->empty()) {
      diagnostics_.error(ErrorKind::TypeBytes, nominal.location,
                         "a union is an `inl struct` with no type parameters");
      nominal.isUnion = false;
      return;
    }
    for (ir::Field& field : nominal.variants.front().fields) {
      TypeId type = field.type.id;
      bool isPlain = types_.traits(type).isPlain;
      if (isPlain &&
          !ir::findInPlace(types_, type, [](TypeId part) { return part == ir::BoolType; }))
        continue;
      diagnostics_
          .error(ErrorKind::TypeBytes, field.location,
                 format("a union cannot hold `{0}`: {1}", types_.name(type),
                        isPlain ? "not every byte is a `bool`" : "it is not plain"))
          .help(isPlain ? "use a `u8`" : "an `enum` holds any types, one at a time");
    }
  }

  void checkUnique(llvm::SmallDenseSet<Symbol>& seen, syntax::Name name) {
    if (seen.insert(name.symbol).second) return;
    diagnostics_.error(ErrorKind::NameDuplicate, name.location,
                       format("`{0}` is declared twice", name.symbol));
  }

  bool checkField(const ir::Nominal& nominal, const ir::Field& field) {
    const ir::Type& type = types_[field.type.id];
    ir::Traits traits = types_.traits(field.type.id);
    auto reject = [&](ErrorKind kind, const char* pattern, StringRef help = "") {
      diagnostics_.error(kind, field.location, format(pattern, types_.name(field.type.id)))
          .help(help.str());
      return false;
    };
    bool holdsViews = nominal.kind == NominalKind::RefStruct ||
                      (nominal.kind == NominalKind::Enum && !type.isRef());
    if (traits.isView && !holdsViews) {
      return reject(
          ErrorKind::EscapeHeap, "`{0}` is a view, so only a `ref struct` can hold it",
          "make this a `ref struct`, or keep an owner and make the view when it is needed");
    }
    if (type.isRef() && types_.isView(type.element()))
      return reject(ErrorKind::EscapeRefToView,
                    "`{0}` is a `ref` to a view, so it cannot be a field");
    if (nominal.isImm && !traits.isImmutable)
      return reject(ErrorKind::TypeNotImmutable,
                    "an `imm` struct cannot hold `{0}`, which is mutable");
    if (nominal.isImm && field.isSettable)
      return reject(ErrorKind::TypeNotImmutable,
                    "this `{0}` is in an `imm` struct, so it has no `!`");
    if (nominal.isPacked && !traits.isPlain)
      return reject(ErrorKind::TypePromise,
                    "a `packed` struct cannot hold `{0}`, which is not plain");
    return true;
  }

  Context& context_;
  ir::Types& types_;
  Diagnostics& diagnostics_;
  IdVector<NominalId, Containment> containments_;
  SmallVector<NominalId> path_;
};

} // namespace

void declareTypes(Context& context) { TypeDeclarer(context).run(); }

} // namespace glen::sema
