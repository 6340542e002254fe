// Sends each kind of statement to its resolver, and resolves the simple ones.
#include "base/whereabouts.h"
#include "sema/builtins.h"
#include "sema/compile_time.h"
#include "sema/cpp.h"
#include "sema/definitions.h"
#include "sema/extension.h"
#include "sema/match.h"
#include "sema/modules.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

using K = syntax::StmtKind;

// A branch that a constant test rules out is not resolved: it need not be valid for this instance.
void resolve_if(Context& cx, const syntax::If& choice) {
  const Enter chain(cx);
  for (const syntax::Branch& branch : choice.branches) {
    Expr* test = resolve_condition(cx, *branch.test);
    if (test->kind == ExprKind::Integer) {
      if (test->integer == 0) continue;
      resolve_block(cx, branch.body);
      return;
    }
    Stmt* result = emit(cx, StmtKind::If, branch.loc, test);
    result->body = collect(cx, [&] { resolve_block(cx, branch.body); });
    cx.body = &result->otherwise;
  }
  resolve_block(cx, choice.orelse);
}

void resolve_return(Context& cx, const syntax::Return& source) {
  const checked::Function& function = *cx.state->function;
  const TypeRef result = cx.state->result;
  if (function.role == checked::Function::Role::Module || cx.scope->form == Scope::Form::Class) {
    cx.error(Diag::Scope, source.loc, "'return' outside a function");
  } else if (source.value == nullptr) {
    emit_default_return(cx, source.loc);
  } else if (function.resumable == checked::Function::Resumable::AsyncGenerator) {
    cx.error(Diag::Scope, source.loc, "an async generator cannot return a value");
  } else if (result->is(Kind::Void)) {
    Expr* value = resolve(cx, *source.value);
    if (!value->type->is(Kind::Void) && !is_error(value) && !is_none(value))
      cx.error(Diag::Conversion, source.loc, "a 'void' function cannot return a value");
    emit_evaluate(cx, value);
    emit_default_return(cx, source.loc);
  } else {
    emit(cx, StmtKind::Return, source.loc, cpp_returned(cx, resolve_as(cx, *source.value, result)));
  }
}

void resolve_jump(Context& cx, const syntax::Stmt& stmt) {
  const bool is_break = stmt.kind == K::Break;
  if (cx.state->loops.empty()) {
    cx.error(Diag::Scope, stmt.loc, "'{}' outside a loop", is_break ? "break" : "continue");
    return;
  }
  const LoopLabels& loop = cx.state->loops.back();
  emit_jump(cx, is_break ? StmtKind::Break : StmtKind::Continue, is_break ? loop.break_label : loop.continue_label,
            stmt.loc);
}

void resolve_expression_statement(Context& cx, const syntax::Expr& value) {
  if (value.is<syntax::StringLiteral>() || value.is<syntax::Constant>() || as_declare_call(cx, value) != nullptr)
    return;
  const auto* call = value.as<syntax::Call>();
  if (call != nullptr && builtin_name(cx, *call->function) == "print") {
    with_gil_held(cx, value.loc, [&] { emit_evaluate(cx, resolve(cx, value)); });
  } else {
    emit_evaluate(cx, resolve(cx, value));
  }
}

void resolve_print(Context& cx, const syntax::Print& print) {
  with_gil_held(cx, print.loc, [&] {
    Exprs arguments{print.stream != nullptr ? resolve_object(cx, *print.stream) : none(cx, print.loc),
                    boolean(cx, print.newline, print.loc)};
    for (const syntax::Expr* each : print.values) arguments.push_back(resolve_object(cx, *each));
    emit_evaluate(cx, primitive(cx, "print_statement", arguments, print.loc));
  });
}

void resolve_exec(Context& cx, const syntax::Exec& exec) {
  Exprs arguments;
  for (const syntax::Expr* each : {exec.code, exec.globals, exec.locals}) {
    arguments.push_back(each != nullptr ? resolve_object(cx, *each) : none(cx, exec.loc));
  }
  if (exec.globals == nullptr) arguments[2] = local_names(cx, exec.loc);
  emit_evaluate(cx, primitive(cx, "exec_statement", arguments, exec.loc));
}

void resolve_initialiser(Context& cx, const syntax::CVariable& declaration) {
  Entity* entity = declaration.value != nullptr ? lookup(cx, mangle(cx, declaration.name.text)) : nullptr;
  if (entity == nullptr || entity->form != Entity::Form::Variable) return;
  // The one store that a `const` variable takes.
  Expr* place = load_entity(cx, *entity, declaration.name.loc);
  place->type = place->type->unqualified;
  place_target(cx, place, false).store(resolve(cx, *declaration.value, place->type));
}

void resolve_statement(Context& cx, const syntax::Stmt& stmt) {
  switch (stmt.kind) {
    case K::ExprStmt: return resolve_expression_statement(cx, *stmt.get<syntax::ExprStmt>().value);
    case K::Assign: return resolve_assignment(cx, stmt.get<syntax::Assign>());
    case K::AugAssign: return resolve_augmented(cx, stmt.get<syntax::AugAssign>());
    case K::AnnAssign: return resolve_annotated(cx, stmt.get<syntax::AnnAssign>());
    case K::Delete:
      for (const syntax::Expr* each : stmt.get<syntax::Delete>().targets) resolve_delete(cx, *each);
      return;
    case K::Break:
    case K::Continue: return resolve_jump(cx, stmt);
    case K::Return: return resolve_return(cx, stmt.get<syntax::Return>());
    case K::Raise: return resolve_raise(cx, stmt.get<syntax::Raise>());
    case K::Assert: return resolve_assert(cx, stmt.get<syntax::Assert>());
    case K::Import: return resolve_import(cx, stmt.get<syntax::Import>());
    case K::ImportFrom: return resolve_import_from(cx, stmt.get<syntax::ImportFrom>());
    case K::If: return resolve_if(cx, stmt.get<syntax::If>());
    case K::While: return resolve_while(cx, stmt.get<syntax::While>());
    case K::For: return resolve_for(cx, stmt.get<syntax::For>());
    case K::ForFrom: return resolve_for_from(cx, stmt.get<syntax::ForFrom>());
    case K::Try: return resolve_try(cx, stmt.get<syntax::Try>());
    case K::With: return resolve_with(cx, stmt.get<syntax::With>());
    case K::Match: return resolve_match(cx, stmt.get<syntax::Match>());
    case K::TypeAlias: return resolve_type_alias(cx, stmt.get<syntax::TypeAlias>());
    case K::Print: return resolve_print(cx, stmt.get<syntax::Print>());
    case K::Exec: return resolve_exec(cx, stmt.get<syntax::Exec>());
    case K::FunctionDef: return resolve_function_definition(cx, stmt.get<syntax::FunctionDef>());
    case K::ClassDef: return resolve_class_definition(cx, stmt.get<syntax::ClassDef>());
    case K::CClassDef:
      if (cx.scope == cx.main_scope) return define_extension(cx, stmt);
      cx.error(Diag::Declaration, stmt.loc, "an extension type can be defined only in a module");
      return;
    case K::PropertyDef: cx.error(Diag::Declaration, stmt.loc, "a 'property' block belongs in a 'cdef class'"); return;
    case K::CVariable: return resolve_initialiser(cx, stmt.get<syntax::CVariable>());
    case K::CEnum: return define_enumeration(cx, stmt.get<syntax::CEnum>());
    case K::ExternBlock: return define_python_halves(cx, stmt.get<syntax::ExternBlock>().body);
    case K::CompileTimeDef: return define_compile_time(cx, stmt.get<syntax::CompileTimeDef>());
    case K::CompileTimeIf: return resolve_block(cx, compile_time_branch(cx, stmt.get<syntax::CompileTimeIf>()));
    case K::Pass:
    case K::Global:
    case K::Nonlocal:
    case K::CTypedef:
    case K::CStruct:
    case K::CppClass:
    case K::FusedDef: return;
  }
}

}  // namespace

void define_python_halves(Context& cx, const syntax::Block& declarations) {
  for (const syntax::Stmt* each : declarations) {
    const auto* function = each->as<syntax::FunctionDef>();
    const bool is_wrapped = function != nullptr && function->form == syntax::FunctionDef::Form::Cpdef;
    if (is_wrapped || each->is<syntax::CEnum>() || each->is<syntax::ExternBlock>()) resolve_statement(cx, *each);
  }
}

void resolve_block(Context& cx, const syntax::Block& block) {
  for (const syntax::Stmt* each : block) {
    note_position(each->loc);
    resolve_statement(cx, *each);
  }
}

}  // namespace pyxc::sema
