#include "llvm/clang.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;
namespace vfs = llvm::vfs;

namespace
{

/* Tells the job what the build depends on. */
class WatchedDisk : public vfs::ProxyFileSystem
{
  public:
    explicit WatchedDisk(clang_job &job) : ProxyFileSystem(vfs::createPhysicalFileSystem()), job(job)
    {
    }

    llvm::ErrorOr<vfs::Status> status(const Twine &path) override
    {
        auto found = ProxyFileSystem::status(path);
        if (!found)
            report(path, nullptr);
        return found;
    }

    /* The file is read here, once, so that what is reported is what is compiled. */
    llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override
    {
        auto found = status(path);
        if (!found)
            return found.getError();
        if (!found->isRegularFile())
            return std::make_error_code(found->isDirectory() ? std::errc::is_a_directory : std::errc::not_supported);
        if (found->getSize() > BACKEND_MAX_SOURCE_SIZE)
            return std::make_error_code(std::errc::file_too_large);
        auto contents = getUnderlyingFS().getBufferForFile(path, -1, true, true);
        if (!contents)
            return contents.getError();
        report(path, contents->get());
        return std::make_unique<ReadFile>(*found, std::move(*contents));
    }

  private:
    struct ReadFile : vfs::File {
        vfs::Status facts;
        std::unique_ptr<llvm::MemoryBuffer> contents;

        ReadFile(const vfs::Status &facts, std::unique_ptr<llvm::MemoryBuffer> contents)
            : facts(vfs::Status::copyWithNewSize(facts, contents->getBufferSize())), contents(std::move(contents))
        {
        }
        llvm::ErrorOr<vfs::Status> status() override
        {
            return facts;
        }
        llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool, bool) override
        {
            return llvm::MemoryBuffer::getMemBufferCopy(contents->getBuffer(), name);
        }
        std::error_code close() override
        {
            return {};
        }
    };

    void report(const Twine &path, const llvm::MemoryBuffer *contents)
    {
        SmallString<256> absolute;
        path.toVector(absolute);
        (void)makeAbsolute(absolute);
        job.saw_file(&job, absolute.c_str(), contents ? contents->getBufferStart() : nullptr,
                     contents ? contents->getBufferSize() : 0);
    }

    clang_job &job;
};

void refuse(DiagnosticsEngine &diagnostics, SourceLocation where, const char *what, unsigned limit)
{
    diagnostics.Report(where, diagnostics.getCustomDiagID(DiagnosticsEngine::Fatal, "%0 is past the limit of %1"))
        << what << limit;
}

/* Notes uses of the clock, and ends the source early if macros multiply or the parser descends without bound. */
class Watcher : public PPCallbacks
{
  public:
    Watcher(clang_job &job, Preprocessor &preprocessor) : job(job), preprocessor(preprocessor)
    {
        preprocessor.setTokenWatcher([this](const Token &token) { watch(const_cast<Token &>(token)); });
    }

    void MacroExpands(const Token &token, const MacroDefinition &definition, SourceRange,
                      const MacroArgs *arguments) override
    {
        const MacroInfo *macro = definition.getMacroInfo();
        if (macro->isBuiltinMacro()) {
            StringRef name = token.getIdentifierInfo()->getName();
            job.used_clock |= name == "__DATE__" || name == "__TIME__" || name == "__TIMESTAMP__";
        }
        check_stack(token);
        count(token, macro->getNumTokens());
        if (arguments)
            count_arguments(token, *macro, *const_cast<MacroArgs *>(arguments));
    }

  private:
    void stop(const Token &token, const char *what, unsigned limit)
    {
        if (std::exchange(is_stopped, true))
            return;
        refuse(preprocessor.getDiagnostics(), token.getLocation(), what, limit);
        for (const auto &entry : preprocessor.macros())
            const_cast<IdentifierInfo *>(entry.first)->setHasMacroDefinition(false);
    }

    void count(const Token &token, size_t made)
    {
        tokens += made;
        if (tokens > CLANG_MAX_TOKENS)
            stop(token, "the number of tokens that macros make", CLANG_MAX_TOKENS);
    }

    /* Expands the arguments that Clang is about to, and keeps them for it. */
    void count_arguments(const Token &token, const MacroInfo &macro, MacroArgs &arguments)
    {
        ArrayRef<Token> body = macro.tokens();
        for (size_t i = 0; i < body.size(); i++) {
            int index = body[i].getIdentifierInfo() ? macro.getParameterNum(body[i].getIdentifierInfo()) : -1;
            bool is_spelled = (i && body[i - 1].isOneOf(tok::hash, tok::hashhash)) ||
                              (i + 1 < body.size() && body[i + 1].is(tok::hashhash));
            if (index < 0 || is_spelled)
                continue;
            const Token *given = arguments.getUnexpArgument(index);
            if (!arguments.ArgNeedsPreexpansion(given, preprocessor) && !is_stopped) {
                count(token, MacroArgs::getArgLength(given));
                continue;
            }
            auto &expanded = const_cast<std::vector<Token> &>(arguments.getPreExpArgument(index, preprocessor));
            count(token, expanded.size());
            if (is_stopped)
                expanded.erase(expanded.begin(), expanded.end() - 1);
        }
    }

    void check_stack(const Token &token)
    {
        if (stack_start - reinterpret_cast<intptr_t>(__builtin_frame_address(0)) > CLANG_MAX_STACK_MIB << 20)
            stop(token, "the nesting of the source, in MiB of the parser's stack,", CLANG_MAX_STACK_MIB);
    }

    void watch(Token &token)
    {
        check_stack(token);
        if (is_stopped && !token.isAnnotation())
            token.setKind(tok::eof);
    }

    clang_job &job;
    Preprocessor &preprocessor;
    intptr_t stack_start = reinterpret_cast<intptr_t>(__builtin_frame_address(0));
    uint64_t tokens = 0;
    bool is_stopped = false;
};

/* Hands declarations to the code generator, but in a whole program only the functions that a kernel reaches. */
class Generator : public ASTConsumer
{
  public:
    Generator(CompilerInstance &compiler, const clang_job &job, llvm::LLVMContext &context,
              std::unique_ptr<llvm::Module> &module)
        : diagnostics(compiler.getDiagnostics()), is_whole_program(job.is_whole_program), module(module),
          generator(CreateLLVMCodeGen(diagnostics, job.source.name, &compiler.getVirtualFileSystem(),
                                      compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
                                      compiler.getCodeGenOpts(), context))
    {
    }

    void Initialize(ASTContext &context) override
    {
        generator->Initialize(context);
    }

    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group)
            declarations.push_back(declaration);
        return !diagnostics.hasFatalErrorOccurred();
    }

    void CompleteTentativeDefinition(VarDecl *variable) override
    {
        tentative.push_back(variable);
    }

    void HandleTranslationUnit(ASTContext &context) override
    {
        for (Decl *declaration : declarations)
            if (auto *function = dyn_cast<FunctionDecl>(declaration); function && is_root(function))
                reach(function);
        if (diagnostics.hasErrorOccurred())
            return;
        for (Decl *declaration : declarations)
            if (auto *function = dyn_cast<FunctionDecl>(declaration);
                !function || !function->doesThisDeclarationHaveABody() || reached.contains(function))
                generator->HandleTopLevelDecl(DeclGroupRef(declaration));
        for (VarDecl *variable : tentative)
            generator->CompleteTentativeDefinition(variable);
        generator->HandleTranslationUnit(context);
        module = std::unique_ptr<llvm::Module>(generator->ReleaseModule());
    }

  private:
    bool is_root(const FunctionDecl *function) const
    {
#if LLVM_VERSION_MAJOR >= 21
        return !is_whole_program || function->hasAttr<DeviceKernelAttr>();
#else
        return !is_whole_program || function->hasAttr<OpenCLKernelAttr>();
#endif
    }

    void reach(const FunctionDecl *root)
    {
        std::vector<std::pair<const Stmt *, unsigned>> work;
        auto add = [&](const FunctionDecl *function) {
            if (function->hasBody(function) && reached.insert(function).second)
                work.emplace_back(function->getBody(), 0);
        };
        add(root);
        while (!work.empty()) {
            auto [statement, depth] = work.back();
            work.pop_back();
            if (depth > CLANG_MAX_STATEMENT_DEPTH)
                return refuse(diagnostics, root->getLocation(), "the depth of a statement", CLANG_MAX_STATEMENT_DEPTH);
            if (const auto *reference = dyn_cast<DeclRefExpr>(statement))
                if (const auto *function = dyn_cast<FunctionDecl>(reference->getDecl()))
                    add(function);
            for (const Stmt *child : statement->children())
                if (child)
                    work.emplace_back(child, depth + 1);
        }
    }

    DiagnosticsEngine &diagnostics;
    bool is_whole_program;
    std::unique_ptr<llvm::Module> &module;
    std::unique_ptr<CodeGenerator> generator;
    std::vector<Decl *> declarations;
    std::vector<VarDecl *> tentative;
    llvm::DenseSet<const FunctionDecl *> reached;
};

class GenerateAction : public ASTFrontendAction
{
  public:
    GenerateAction(clang_job &job, llvm::LLVMContext &context) : job(job), context(context)
    {
    }

    std::unique_ptr<llvm::Module> module;

  protected:
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override
    {
        Preprocessor &preprocessor = compiler.getPreprocessor();
        preprocessor.addPPCallbacks(std::make_unique<Watcher>(job, preprocessor));
        return std::make_unique<Generator>(compiler, job, context, module);
    }

  private:
    clang_job &job;
    llvm::LLVMContext &context;
};

IntrusiveRefCntPtr<vfs::FileSystem> make_file_system(clang_job &job)
{
    auto files = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(llvm::makeIntrusiveRefCnt<WatchedDisk>(job));
    auto memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    files->pushOverlay(memory);
    if (job.directory)
        (void)files->setCurrentWorkingDirectory(job.directory);
    auto add = [&](const backend_input &input) {
        StringRef text(static_cast<const char *>(input.data), input.size);
        memory->addFile(input.name, 0, llvm::MemoryBuffer::getMemBufferCopy(text, input.name));
    };
    add(job.source);
    std::for_each(job.files, job.files + job.file_count, add);
    return files;
}

} // namespace

LLVMModuleRef clang_compile(clang_job *job, LLVMContextRef context)
{
    std::string messages;
    llvm::raw_string_ostream stream(messages);
    GenerateAction action(*job, *llvm::unwrap(context));
    llvm::unwrap(context)->setDiscardValueNames(true);

    CompilerInstance compiler;
    auto files = make_file_system(*job);
    auto start_diagnostics = [&] {
#if LLVM_VERSION_MAJOR >= 22
        compiler.createDiagnostics(new TextDiagnosticPrinter(stream, compiler.getDiagnosticOpts()));
#else
        compiler.createDiagnostics(new TextDiagnosticPrinter(stream, &compiler.getDiagnosticOpts()));
#endif
    };
#if LLVM_VERSION_MAJOR >= 22
    compiler.setVirtualFileSystem(files);
#endif
    std::vector<const char *> arguments(job->arguments, job->arguments + job->argument_count);
    arguments.push_back(job->source.name);
    start_diagnostics();
    bool is_good = CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, compiler.getDiagnostics());
    if (is_good) {
        start_diagnostics(); /* again, now that the warning options are known */
        compiler.setVerboseOutputStream(stream);
#if LLVM_VERSION_MAJOR < 22
        compiler.createFileManager(files);
#endif
        is_good = compiler.ExecuteAction(action);
    }
    fwrite(messages.data(), 1, messages.size(), job->log);
    return is_good ? llvm::wrap(action.module.release()) : nullptr;
}
