#include "tools/bind/bit_fields.h"
#include "tools/bind/c_types.h"
#include "tools/bind/context.h"

namespace glen::tools::bind {
namespace {

class RecordWriter {
public:
  RecordWriter(Context& context, CXCursor record)
      : context_(context), record_(record), type_(clang().getCursorType(record)),
        name_(context.typeNames.of(record)) {}

  std::string run() {
    if (std::string obstacle = obstacleToStoring(canonical(type_)); !obstacle.empty()) {
      if (clang().Type_getSizeOf(type_) >= 0)
        context_.omit(name_, "it is opaque, since " + obstacle);
      return format("inl struct {0} {{ priv opaque void; }\n", name_);
    }
    const RecordLayout& layout = context_.package.layouts[name_] = context_.layouts.of(type_);
    for (CXCursor field : fieldsOf(type_)) fieldNames_.reserve(nameOf(field));
    std::string fields;
    for (const Member& member : layout.members) fields += writeMember(member);
    return format("{0}inl struct {1} {2}{3}{{\n{4}}\n{5}",
                  layout.needsAlign ? format("#!Align({0})\n", layout.alignment) : "", name_,
                  layout.isUnion ? "union " : "", layout.isPacked ? "packed " : "", fields,
                  accessors_);
  }

private:
  std::string numberedName(StringRef stem) {
    return fieldNames_.invent(format("{0}{1}", stem, ++counts_[stem]));
  }

  std::string nameField(CXCursor field) {
    std::string name = nameOf(field);
    return name.empty() ? numberedName("anon") : fieldNames_.keep(name);
  }

  std::string writeMember(const Member& member) {
    std::string name;
    switch (member.kind) {
      case Member::Kind::Field: return writeField(member.fields.front());
      case Member::Kind::Padding: name = numberedName("padding"); break;
      case Member::Kind::Hidden:
        name = nameField(member.fields.front());
        omitField(name, obstacleToStoring(clang().getCursorType(member.fields.front())));
        break;
      case Member::Kind::Bits:
        name = numberedName("bits");
        for (CXCursor field : member.fields) addAccessors(field, name, member.offset);
        return format("priv {0}! [#{1}]u8;\n", name, member.size);
    }
    return format("priv {0} [#{1}]u8;\n", name, member.size);
  }

  void omitField(StringRef field, std::string reason) {
    context_.omit(format("{0}.{1}", name_, field), std::move(reason));
  }

  std::string writeField(CXCursor field) {
    std::string name = nameField(field);
    CXType type = clang().getCursorType(field);
    context_.typeNames.suggest(type, format("{0}_{1}", name_, name));
    bool isSharedBool = scalarName(innermostElement(type)) == "bool" &&
                        context_.recordsInUnions.contains(identityOf(record_));
    return format("{0}{1}! {2};\n", context_.commentOf(field, record_), name,
                  isSharedBool ? context_.types.spellAsBytes(type) : context_.types.spell(type));
  }

  void addAccessors(CXCursor field, const std::string& storage, uint64_t storageOffset) {
    std::string name = nameOf(field);
    CXType type = clang().getCursorType(field);
    if (std::string obstacle = obstacleToNaming(type); !obstacle.empty())
      return omitField(name, obstacle);
    BitField bits{.record = name_,
                  .storage = storage,
                  .firstBit = clang().Cursor_getOffsetOfField(field) - storageOffset * CHAR_BIT,
                  .width = static_cast<uint64_t>(clang().getFieldDeclBitWidth(field)),
                  .type = context_.types.spell(type),
                  .scalar = scalarName(type)};
    bits.isSigned = bits.scalar.starts_with("i") || canonical(type).kind == CXType_Char_S;
    accessors_ += "\n" + context_.commentOf(field, record_) +
                  writeGetter(bits, nameAccessor(name)) + "\n" +
                  writeSetter(bits, nameAccessor("set_" + name));
  }

  /// Those of different structs overload one another.
  std::string nameAccessor(const std::string& wanted) {
    std::string name = context_.functionNames.findFree(wanted);
    while (!accessorNames_.insert(name).second)
      name = context_.functionNames.findFree(format("{0}_", name));
    return name;
  }

  Context& context_;
  CXCursor record_;
  CXType type_;
  std::string name_;
  Scope fieldNames_{NameKind::Field};
  llvm::StringMap<unsigned> counts_;
  llvm::StringSet<> accessorNames_;
  std::string accessors_;
};

} // namespace

std::string writeRecord(Context& context, CXCursor record) {
  return RecordWriter(context, record).run();
}

} // namespace glen::tools::bind
