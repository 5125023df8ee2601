#include "tools/bind/records.h"

#include "tools/bind/c_types.h"

namespace glen::tools::bind {
namespace {

/// System V passes a larger struct in memory, whatever its fields are, unless it is one wide
/// vector.
constexpr uint64_t MostBytesInRegisters = 16;

/// A flexible array has none.
uint64_t sizeOf(CXType type) { return std::max<int64_t>(clang().Type_getSizeOf(type), 0); }

void addBitField(std::vector<Member>& members, CXCursor field) {
  uint64_t firstBit = clang().Cursor_getOffsetOfField(field);
  uint64_t end = llvm::divideCeil(firstBit + clang().getFieldDeclBitWidth(field), CHAR_BIT);
  uint64_t start = firstBit / CHAR_BIT;
  bool continuesRun = !members.empty() && members.back().kind == Member::Kind::Bits &&
                      start <= members.back().offset + members.back().size;
  Member& bits = continuesRun ? members.back() : members.emplace_back(Member::Kind::Bits, start);
  bits.size = std::max(bits.size, end - bits.offset);
  bits.fields.push_back(field);
}

std::vector<Member> membersOf(CXType record) {
  std::vector<Member> members;
  for (CXCursor field : fieldsOf(record)) {
    if (clang().Cursor_isBitField(field)) {
      if (!nameOf(field).empty()) addBitField(members, field);
      continue;
    }
    CXType type = clang().getCursorType(field);
    bool isHidden = !obstacleToStoring(type).empty();
    uint64_t alignment = isHidden ? 1 : clang().Type_getAlignOf(innermostElement(type));
    uint64_t offset = clang().Cursor_getOffsetOfField(field) / CHAR_BIT;
    members.push_back({isHidden ? Member::Kind::Hidden : Member::Kind::Field,
                       offset,
                       sizeOf(type),
                       alignment,
                       {field}});
  }
  return members;
}

/// Packs the struct if Glen would put a field later than C does, and pads it where earlier.
void arrange(RecordLayout& layout, ArrayRef<Member> members) {
  layout.isPacked = llvm::any_of(members, [&](const Member& member) {
    return member.offset % member.alignment != 0 || member.alignment > layout.alignment;
  });
  uint64_t end = 0;
  uint64_t ownAlignment = 1;
  auto padTo = [&](uint64_t offset, uint64_t alignment) {
    if (llvm::alignTo(end, alignment) >= offset) return;
    uint64_t start = layout.isUnion ? 0 : end;
    layout.members.push_back({Member::Kind::Padding, start, offset - start});
  };
  for (const Member& member : members) {
    uint64_t alignment = layout.isPacked ? 1 : member.alignment;
    padTo(member.offset, alignment);
    layout.members.push_back(member);
    end = std::max(end, member.offset + member.size);
    ownAlignment = std::max(ownAlignment, alignment);
  }
  padTo(layout.size, layout.alignment);
  layout.needsAlign = ownAlignment < layout.alignment;
}

/// Whether it holds a vector that C passes in a register only with some options, if at all.
bool holdsOddVector(CXType type) {
  type = innermostElement(type);
  if (type.kind == CXType_Vector || type.kind == CXType_ExtVector)
    return clang().getNumElements(type) == 1 || sizeOf(type) > MostBytesInRegisters;
  return type.kind == CXType_Record && llvm::any_of(fieldsOf(type), [](CXCursor field) {
           return holdsOddVector(clang().getCursorType(field));
         });
}

} // namespace

const RecordLayout& RecordLayouts::of(CXType record) {
  record = canonical(record);
  CXCursor declaration = clang().getTypeDeclaration(record);
  auto [entry, isNew] = layouts_.try_emplace(identityOf(declaration));
  RecordLayout& layout = entry->second;
  if (!isNew) return layout;
  layout.size = sizeOf(record);
  layout.alignment = clang().Type_getAlignOf(record);
  layout.isUnion = declaration.kind == CXCursor_UnionDecl;
  arrange(layout, membersOf(record));
  layout.obstacleToPassing = findObstacleInRegisters(record, layout);
  return layout;
}

/// Bytes that Glen adds would count as integers. gcc and clang differ over the other cases.
std::string RecordLayouts::findObstacleInRegisters(CXType record, const RecordLayout& layout) {
  // C passes a transparent union as its first field, which for a number or a pointer is the same.
  CXCursor definition = clang().getTypeDeclaration(canonical(record));
  if (declarationHolds(definition, {"transparent_union"}) && !layout.members.empty() &&
      canonical(clang().getCursorType(fieldsOf(record).front())).kind == CXType_Record)
    return "a struct first, in a transparent union";
  for (CXCursor field : fieldsOf(record)) {
    if (clang().Cursor_isBitField(field) && nameOf(field).empty() &&
        (clang().getFieldDeclBitWidth(field) > 0 || layout.isUnion))
      return "an unnamed bit field";
  }
  for (const Member& member : layout.members) {
    if (member.kind == Member::Kind::Hidden) return "a field whose type Glen lacks";
    if (member.kind == Member::Kind::Padding) return "unusual padding";
    if (member.kind == Member::Kind::Bits) continue;
    CXType type = clang().getCursorType(member.fields.front());
    if (isArray(type) && member.size == 0) return "a flexible array";
    CXType element = innermostElement(type);
    if (element.kind != CXType_Record) continue;
    if (layout.isPacked && member.alignment > 1) return "a struct packed into it";
    if (!of(element).obstacleToPassing.empty()) return of(element).obstacleToPassing;
  }
  return "";
}

std::string RecordLayouts::obstacleToPassing(CXType type) {
  if (canonical(type).kind == CXType_Void || isArray(type) || isFunction(type)) return "";
  if (std::string obstacle = obstacleToStoring(type); !obstacle.empty()) return obstacle;
  if (holdsOddVector(type))
    return format("C compilers do not agree on how to pass {0}", quoted(type));
  if (canonical(type).kind != CXType_Record) return "";
  const RecordLayout& layout = of(type);
  if (layout.size > MostBytesInRegisters || layout.obstacleToPassing.empty()) return "";
  return format("{0} is passed by value, and has {1}", quoted(type), layout.obstacleToPassing);
}

std::string RecordLayouts::obstacleToCalling(CXType function) {
  if (canonical(function).kind == CXType_FunctionNoProto) return "its parameters are not declared";
  if (!llvm::is_contained({CXCallingConv_C, CXCallingConv_X86_64SysV},
                          clang().getFunctionTypeCallingConv(function)))
    return "its calling convention is not System V's";
  std::string obstacle = obstacleToPassing(clang().getResultType(function));
  for (int index = 0; obstacle.empty() && index < clang().getNumArgTypes(function); ++index)
    obstacle = obstacleToPassing(clang().getArgType(function, index));
  return obstacle;
}

} // namespace glen::tools::bind
