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
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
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

/* Clang declares a built-in function only where its name finds nothing else, so one function of the program would hide
 * every overload. This declares them for the length of a function that calls the name, beside the program's own.
 * Between functions they are gone again, and the program is free to use their names. */
class Builtins
{
  public:
    Builtins(const clang_job &job, CompilerInstance &compiler) : job(job), compiler(compiler)
    {
    }

    /* The parser reads the bracket of a call before it looks the name up. */
    void watch(const Token &token)
    {
        if (token.is(tok::l_paren) && last_name && compiler.getSema().getCurFunctionDecl())
            show(last_name);
        last_name = token.is(tok::identifier) ? token.getIdentifierInfo() : nullptr;
    }

    void hide()
    {
        for (; !shown.empty(); shown.pop_back())
            compiler.getSema().IdResolver.RemoveDecl(shown.back());
    }

  private:
    using Overloads = std::vector<FunctionDecl *>;

    void show(IdentifierInfo *name)
    {
        IdentifierResolver &names = compiler.getSema().IdResolver;
        Overloads own;
        for (auto found = names.begin(name); found != names.end(); ++found) {
            auto *function = dyn_cast<FunctionDecl>(*found);
            if (!function || function->isImplicit() || function->isLocalExternDecl() || job.lets_builtins_be_hidden)
                return;
            own.push_back(function);
        }
        if (name->getBuiltinID())
            return;
        const Overloads *overloads = &overloads_of(name, compiler.getLangOpts().OpenCLVersion);
        /* Intel's driver has `ctz` and its like in every version. */
        if (overloads->empty() && own.empty())
            overloads = &overloads_of(name, LATEST_VERSION);
        for (FunctionDecl *builtin : *overloads) {
            if (llvm::none_of(own, [&](FunctionDecl *function) { return have_same_parameters(function, builtin); })) {
                names.AddDecl(builtin);
                shown.push_back(builtin);
            }
        }
    }

    bool have_same_parameters(const FunctionDecl *a, const FunctionDecl *b) const
    {
        return std::equal(a->param_begin(), a->param_end(), b->param_begin(), b->param_end(), [&](auto *x, auto *y) {
            return compiler.getASTContext().hasSameUnqualifiedType(x->getType(), y->getType());
        });
    }

    /* Clang chooses them by the version and by which macros are defined, so both are set for the moment. */
    const Overloads &overloads_of(IdentifierInfo *name, unsigned version)
    {
        auto [entry, is_new] = known.try_emplace({name, version});
        if (!is_new)
            return entry->second;
        IdentifierInfo *doubles = compiler.getPreprocessor().getIdentifierInfo("cl_khr_fp64");
        bool had_doubles = doubles->hasMacroDefinition();
        doubles->setHasMacroDefinition(had_doubles || job.has_doubles);
        unsigned own_version = compiler.getLangOpts().OpenCLVersion;
        compiler.getLangOpts().OpenCLVersion = version;

        LookupResult found(compiler.getSema(), name, SourceLocation(), Sema::LookupOrdinaryName);
        found.suppressDiagnostics();
        compiler.getSema().LookupBuiltin(found);
        for (NamedDecl *declaration : found)
            entry->second.push_back(cast<FunctionDecl>(declaration));

        compiler.getLangOpts().OpenCLVersion = own_version;
        doubles->setHasMacroDefinition(had_doubles);
        return entry->second;
    }

    enum { LATEST_VERSION = 300 };

    const clang_job &job;
    CompilerInstance &compiler;
    IdentifierInfo *last_name = nullptr;
    std::map<std::pair<IdentifierInfo *, unsigned>, Overloads> known;
    Overloads shown;
};

/* For `{[n] = 1}` Clang makes n elements, at some hundred bytes each, before anyone can object. So the variable and the
 * index are judged as their tokens pass. */
class Designators
{
  public:
    explicit Designators(CompilerInstance &compiler) : compiler(compiler)
    {
    }

    /* Returns how many elements Clang may be about to make. */
    uint64_t watch(const Token &token)
    {
        tok::TokenKind before = std::exchange(last_kind, token.getKind());
        if (token.isOneOf(tok::l_square, tok::period) && (before == tok::l_brace || before == tok::comma))
            is_inside = true;
        is_inside &= !token.isOneOf(tok::equal, tok::semi, tok::comma);
        if (is_inside && token.is(tok::l_square))
            return count_in(last_declared());
        if (!is_inside || !token.is(tok::numeric_constant))
            return 0;
        auto *literal = dyn_cast_or_null<IntegerLiteral>(compiler.getSema().ActOnNumericConstant(token).get());
        uint64_t number = literal ? literal->getValue().getLimitedValue(UINT32_MAX) : 0;
        if (before == tok::lessless)
            return index <<= std::min<uint64_t>(number, 32);
        return index = before == tok::star ? index * number : number;
    }

  private:
    const Decl *last_declared()
    {
        const DeclContext *context = compiler.getSema().CurContext;
        const Decl *&last = lasts.try_emplace(context, *context->decls_begin()).first->second;
        while (last && last->getNextDeclInContext())
            last = last->getNextDeclInContext();
        return last;
    }

    uint64_t count_in(const Decl *declaration)
    {
        if (std::exchange(last_counted, declaration) != declaration)
            total += elements_of(declaration);
        return total;
    }

    uint64_t elements_of(const Decl *declaration) const
    {
        const auto *variable = dyn_cast_or_null<VarDecl>(declaration);
        if (!variable || variable->isInvalidDecl() || variable->hasInit() || variable->getType()->isIncompleteType())
            return 0;
        ASTContext &context = compiler.getASTContext();
        const ConstantArrayType *array = context.getAsConstantArrayType(variable->getType());
        uint64_t element_size =
            context.getTypeSizeInChars(context.getBaseElementType(variable->getType())).getQuantity();
        return std::max(array ? context.getConstantArrayElementCount(array) : 0, element_size);
    }

    CompilerInstance &compiler;
    tok::TokenKind last_kind = tok::unknown;
    bool is_inside = false;
    uint64_t index = 0, total = 0;
    const Decl *last_counted = nullptr;
    llvm::DenseMap<const DeclContext *, const Decl *> lasts;
};

/* Notes uses of the clock, and ends the source early if macros multiply or the parser descends without bound. */
class Watcher : public PPCallbacks
{
  public:
    Watcher(clang_job &job, CompilerInstance &compiler, Builtins &builtins)
        : job(job), preprocessor(compiler.getPreprocessor()), builtins(builtins), designators(compiler)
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
        builtins.watch(token);
        if (designators.watch(token) > CLANG_MAX_DESIGNATED_ELEMENTS)
            stop(token, "the number of elements in tables with designators", CLANG_MAX_DESIGNATED_ELEMENTS);
        if (is_stopped && !token.isAnnotation())
            token.setKind(tok::eof);
    }

    clang_job &job;
    Preprocessor &preprocessor;
    Builtins &builtins;
    Designators designators;
    intptr_t stack_start = reinterpret_cast<intptr_t>(__builtin_frame_address(0));
    uint64_t tokens = 0;
    bool is_stopped = false;
};

/* Hands declarations to the code generator, but in a whole program only the functions that a kernel reaches. */
class Generator : public ASTConsumer
{
  public:
    Generator(CompilerInstance &compiler, clang_job &job, Builtins &builtins, llvm::LLVMContext &context,
              std::unique_ptr<llvm::Module> &module)
        : diagnostics(compiler.getDiagnostics()), job(job), builtins(builtins), module(module),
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
        builtins.hide();
        for (Decl *declaration : group) {
            /* With both, Clang would leave the body to a definition elsewhere, which programs never give. */
            if (auto *function = dyn_cast<FunctionDecl>(declaration);
                function && function->isInlined() && function->getStorageClass() == SC_None)
                function->dropAttr<NoInlineAttr>();
            declarations.push_back(declaration);
        }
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
        return !job.is_whole_program || function->hasAttr<DeviceKernelAttr>();
#else
        return !job.is_whole_program || function->hasAttr<OpenCLKernelAttr>();
#endif
    }

    /* A float that is only widened for printf does not count, nor a literal that is about to become a float. */
    static bool is_written_as_double(const Stmt *statement)
    {
        const auto *expression = dyn_cast<Expr>(statement);
        if (!expression || isa<ImplicitCastExpr, FloatingLiteral>(expression) || expression->getType().isNull())
            return false;
        const auto *vector = expression->getType()->getAs<VectorType>();
        return (vector ? vector->getElementType() : expression->getType())->isSpecificBuiltinType(BuiltinType::Double);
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
            job.used_doubles |= is_written_as_double(statement);
            for (const Stmt *child : statement->children())
                if (child)
                    work.emplace_back(child, depth + 1);
        }
    }

    DiagnosticsEngine &diagnostics;
    clang_job &job;
    Builtins &builtins;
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
        builtins = std::make_unique<Builtins>(job, compiler);
        compiler.getPreprocessor().addPPCallbacks(std::make_unique<Watcher>(job, compiler, *builtins));
        return std::make_unique<Generator>(compiler, job, *builtins, context, module);
    }

  private:
    clang_job &job;
    llvm::LLVMContext &context;
    std::unique_ptr<Builtins> builtins;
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
        PreprocessorOptions &preprocessor = compiler.getPreprocessorOpts();
        auto given = std::exchange(preprocessor.Macros, {});
        for (unsigned i = 0; i < job->macro_count; i++)
            preprocessor.addMacroDef(job->macros[i]);
        preprocessor.Macros.insert(preprocessor.Macros.end(), given.begin(), given.end());
#if LLVM_VERSION_MAJOR < 22
        compiler.createFileManager(files);
#endif
        is_good = compiler.ExecuteAction(action);
    }
    fwrite(messages.data(), 1, messages.size(), job->log);
    return is_good ? llvm::wrap(action.module.release()) : nullptr;
}
