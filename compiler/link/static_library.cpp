#include "link/static_library.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/ObjCopy/CommonConfig.h"
#include "llvm/ObjCopy/ELF/ELFConfig.h"
#include "llvm/ObjCopy/ELF/ELFObjcopy.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"

#include <deque>

namespace glen::link {
namespace {

namespace objcopy = llvm::objcopy;
using llvm::cantFail;
using llvm::object::SymbolRef;

/// Whether the symbol is a weak reference to a part of the runtime that the library lacks.
bool isAbsentPart(const SymbolRef& symbol) {
  constexpr uint32_t Flags = SymbolRef::SF_Undefined | SymbolRef::SF_Weak | SymbolRef::SF_Hidden;
  return (cantFail(symbol.getFlags()) & Flags) == Flags;
}

objcopy::NameMatcher matcherOf(ArrayRef<StringRef> names) {
  objcopy::NameMatcher matcher;
  for (StringRef name : names)
    cantFail(matcher.addMatcher(
        objcopy::NameOrPattern::create(name, objcopy::MatchStyle::Literal, nullptr)));
  return matcher;
}

/// Hidden visibility does not keep a symbol within an archive, so all but the exports become local.
/// An undefined symbol cannot, so one that another runtime might define gets a name that none does.
llvm::Expected<std::string> isolate(StringRef code, ArrayRef<std::string> exports) {
  auto object = cantFail(llvm::object::ObjectFile::createELFObjectFile({code, ""}));
  llvm::StringSet<> exported(llvm::from_range, exports);
  SmallVector<StringRef> own;
  SmallVector<StringRef> absent;
  for (const SymbolRef& symbol : object->symbols())
    if (StringRef name = cantFail(symbol.getName()); !exported.contains(name))
      (isAbsentPart(symbol) ? absent : own).push_back(name);

  objcopy::CommonConfig config;
  config.SymbolsToLocalize = matcherOf(own);
  std::deque<std::string> newNames;
  for (StringRef name : absent)
    config.SymbolsToRename[name] = newNames.emplace_back(format("{0}.absent", name));
  // In a position-independent host, gold would give a hidden one an address other than null.
  objcopy::ELFConfig elfConfig;
  elfConfig.SymbolsToSetVisibility.emplace_back(matcherOf(absent), llvm::ELF::STV_DEFAULT);
  std::string isolated;
  llvm::raw_string_ostream out(isolated);
  if (llvm::Error error = objcopy::elf::executeObjcopyOnBinary(
          config, elfConfig, llvm::cast<llvm::object::ELFObjectFileBase>(*object), out))
    return error;
  return isolated;
}

/// Adds an object, or every member of an archive.
llvm::Error addMembers(llvm::MemoryBufferRef file, std::vector<llvm::NewArchiveMember>& members) {
  if (!file.getBuffer().starts_with(llvm::object::ArchiveMagic)) {
    if (llvm::identify_magic(file.getBuffer()) != llvm::file_magic::elf_relocatable)
      return llvm::createStringError(
          format("`{0}` is neither an object file nor an archive that holds its members",
                 file.getBufferIdentifier()));
    StringRef name = llvm::sys::path::filename(file.getBufferIdentifier());
    members.emplace_back(llvm::MemoryBufferRef(file.getBuffer(), name));
    return llvm::Error::success();
  }
  llvm::Error error = llvm::Error::success();
  llvm::object::Archive archive(file, error);
  if (error) return error;
  for (const llvm::object::Archive::Child& child : archive.children(error)) {
    llvm::Expected<llvm::NewArchiveMember> member =
        llvm::NewArchiveMember::getOldMember(child, /*Deterministic=*/true);
    if (!member) return llvm::joinErrors(std::move(error), member.takeError());
    members.push_back(std::move(*member));
  }
  return error;
}

} // namespace

llvm::Expected<std::string> makeStaticLibrary(StringRef code, const LinkJob& job) {
  llvm::Expected<std::string> isolated = isolate(code, job.exports);
  if (!isolated) return isolated.takeError();
  std::vector<llvm::NewArchiveMember> members;
  members.emplace_back(llvm::MemoryBufferRef(*isolated, "program.o"));
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;
  for (const std::string& path : job.inputs) {
    if (isSharedLibraryName(path)) continue;
    auto file = llvm::MemoryBuffer::getFile(path);
    if (!file) return llvm::createFileError(path, file.getError());
    if (llvm::Error error = addMembers(*files.emplace_back(std::move(*file)), members))
      return error;
  }
  auto archive = llvm::writeArchiveToBuffer(members, llvm::SymtabWritingMode::NormalSymtab,
                                            llvm::object::Archive::K_GNU,
                                            /*Deterministic=*/true, /*Thin=*/false);
  if (!archive) return archive.takeError();
  return (*archive)->getBuffer().str();
}

} // namespace glen::link
