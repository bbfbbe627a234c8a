//! Splits a wasm module in two, so that a visitor first downloads only what the first result needs.
//!
//! In the *first* module, each *rare* function becomes a stub that calls through a slot of a new table.
//! Its body, and whatever only it reaches, moves to the *rest*: a module that imports the first's memory,
//! tables and functions, and fills the slots when it is instantiated.
//!
//! If the module exports `needRest`, a stub that finds the slots empty calls that to have them filled. Any
//! choice of rare functions is then correct, and a poor one only loads the rest early.

use std::collections::BTreeSet;

use anyhow::Result;
use walrus::ir::{Value, Visitor, dfs_in_order};
use walrus::{
    ConstExpr, ElementItems, ElementKind, ExportItem, Function, FunctionBuilder, FunctionId, FunctionKind,
    GlobalKind, ImportKind, ImportedFunction, Module, RefType, ValType,
};

/// The name under which the rest imports from the first.
const FIRST: &str = "first";

/// A function this small costs no more than its stub.
const TINY_INSTRUCTIONS: u64 = 16;

/// A function's position in the module, which is the same in each parse of it.
pub type Index = usize;

pub struct Halves {
    pub first: Vec<u8>,
    pub rest: Vec<u8>,
}

/// Adds to each function a flag, exported as `ran INDEX`, that it raises when it is entered.
pub fn instrument(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut module = Module::from_buffer(wasm)?;
    for (id, function) in module.funcs.iter_local_mut() {
        let flag = module.globals.add_local(ValType::I32, true, false, ConstExpr::Value(Value::I32(0)));
        module.exports.add(&format!("ran {}", id.index()), flag);
        function.builder_mut().func_body().const_at(0, Value::I32(1)).global_set_at(1, flag);
    }
    Ok(module.emit_wasm())
}

/// Whether a function is worth moving, given those that the instrumented module `ran`.
pub fn is_unused(function: &Function, ran: &BTreeSet<Index>) -> bool {
    matches!(&function.kind, FunctionKind::Local(body) if body.size() > TINY_INSTRUCTIONS)
        && !ran.contains(&function.id().index())
}

/// Exports whose names start as in `unused` are left out.
pub fn split(wasm: &[u8], is_rare: &dyn Fn(&Function) -> bool, unused: &[&str]) -> Result<Halves> {
    let (mut first, mut rest) = (Module::from_buffer(wasm)?, Module::from_buffer(wasm)?);
    let dropped =
        first.exports.iter().filter(|export| unused.iter().any(|name| export.name.starts_with(name)));
    for id in dropped.map(|export| export.id()).collect::<Vec<_>>() {
        first.exports.delete(id);
    }
    let plan = Plan::of(&first, is_rare);
    // Halves of different builds must not link, as they could after a new release.
    let slots = format!("slots-{:08x}", crc32fast::hash(wasm));
    keep_first(&mut first, &plan, &slots);
    keep_rest(&mut rest, &plan, &slots);
    Ok(Halves { first: first.emit_wasm(), rest: rest.emit_wasm() })
}

struct Plan {
    /// The rare functions that the first module refers to, in the order of their slots.
    entries: BTreeSet<Index>,
    /// The functions that stay in the first module and that the rest calls.
    shared: BTreeSet<Index>,
}

impl Plan {
    fn of(module: &Module, is_rare: &dyn Fn(&Function) -> bool) -> Self {
        let is_local = |id| matches!(module.funcs.get(id).kind, FunctionKind::Local(_));
        let rare = |id| is_rare(module.funcs.get(id)) && module.exports.get_exported_func(id).is_none();
        let (common, entries) = reach(module, roots(module), rare);
        let (_, shared) = reach(module, entries.clone(), |id| common.contains(&id) || !is_local(id));
        let indices = |ids: BTreeSet<FunctionId>| ids.iter().map(FunctionId::index).collect();
        Self { entries: indices(entries), shared: indices(shared) }
    }
}

/// The functions that are exported, or that a function pointer or a trait object may call.
fn roots(module: &Module) -> BTreeSet<FunctionId> {
    let exported = module.exports.iter().filter_map(|export| match export.item {
        ExportItem::Function(id) => Some(id),
        _ => None,
    });
    let in_tables = module.elements.iter().flat_map(|element| match &element.items {
        ElementItems::Functions(ids) => ids.clone(),
        ElementItems::Expressions(..) => Vec::new(),
    });
    exported.chain(in_tables).chain(module.start).collect()
}

/// Follows calls from `roots`. Returns the functions entered, and those at which `stop` held it.
fn reach(
    module: &Module,
    roots: BTreeSet<FunctionId>,
    stop: impl Fn(FunctionId) -> bool,
) -> (BTreeSet<FunctionId>, BTreeSet<FunctionId>) {
    struct Pending(Vec<FunctionId>);
    impl Visitor<'_> for Pending {
        fn visit_function_id(&mut self, id: &FunctionId) {
            self.0.push(*id);
        }
    }

    let (mut entered, mut stopped) = (BTreeSet::new(), BTreeSet::new());
    let mut pending = Pending(roots.into_iter().collect());
    while let Some(id) = pending.0.pop() {
        if stop(id) {
            stopped.insert(id);
        } else if entered.insert(id)
            && let FunctionKind::Local(function) = &module.funcs.get(id).kind
        {
            dfs_in_order(&mut pending, function, function.entry_block());
        }
    }
    (entered, stopped)
}

fn functions(module: &Module, indices: &BTreeSet<Index>) -> Vec<FunctionId> {
    module.funcs.iter().map(|function| function.id()).filter(|id| indices.contains(&id.index())).collect()
}

fn keep_first(module: &mut Module, plan: &Plan, slots_name: &str) {
    for id in functions(module, &plan.shared) {
        module.exports.add(&format!("f{}", id.index()), id);
    }
    for memory in module.memories.iter() {
        module.exports.add(&format!("m{}", memory.id().index()), memory.id());
    }
    for table in module.tables.iter() {
        module.exports.add(&format!("t{}", table.id().index()), table.id());
    }
    for global in module.globals.iter() {
        module.exports.add(&format!("g{}", global.id().index()), global.id());
    }
    let slots = module.tables.add_local(false, plan.entries.len() as u64, None, RefType::FUNCREF);
    module.exports.add(slots_name, slots);

    let mut fill_slots = FunctionBuilder::new(&mut module.types, &[], &[]);
    if let Ok(need_rest) = module.exports.get_func("needRest") {
        let mut body = fill_slots.func_body();
        body.i32_const(0).table_get(slots).ref_is_null().if_else(
            None,
            |empty| _ = empty.call(need_rest),
            |_| {},
        );
    }
    let fill_slots = fill_slots.finish(Vec::new(), &mut module.funcs);

    for (slot, id) in (0..).zip(functions(module, &plan.entries)) {
        let ty = module.funcs.get(id).ty();
        let (params, results) = (module.types.params(ty).to_vec(), module.types.results(ty).to_vec());
        let arguments: Vec<_> = params.iter().map(|&param| module.locals.add(param)).collect();
        let mut stub = FunctionBuilder::new(&mut module.types, &params, &results);
        let mut body = stub.func_body();
        body.call(fill_slots);
        for &argument in &arguments {
            body.local_get(argument);
        }
        body.i32_const(slot).call_indirect(ty, slots);
        module.funcs.get_mut(id).kind = FunctionKind::Local(stub.local_func(arguments));
    }
    walrus::passes::gc::run(module);
}

fn keep_rest(module: &mut Module, plan: &Plan, slots_name: &str) {
    module.start = None;
    for id in module.exports.iter().map(|export| export.id()).collect::<Vec<_>>() {
        module.exports.delete(id);
    }
    for id in module.elements.iter().map(|element| element.id()).collect::<Vec<_>>() {
        module.elements.delete(id);
    }
    for id in module.data.iter().map(|data| data.id()).collect::<Vec<_>>() {
        module.data.delete(id);
    }

    for id in functions(module, &plan.shared) {
        let function = module.funcs.get_mut(id);
        if let FunctionKind::Import(from_javascript) = &function.kind {
            module.imports.delete(from_javascript.import);
        }
        let import = module.imports.add(FIRST, &format!("f{}", id.index()), ImportKind::Function(id));
        function.kind = FunctionKind::Import(ImportedFunction { import, ty: function.ty() });
    }
    for memory in module.memories.iter_mut() {
        memory.data_segments.clear();
        memory.import = Some(module.imports.add(FIRST, &format!("m{}", memory.id().index()), memory.id()));
    }
    for table in module.tables.iter_mut() {
        table.elem_segments.clear();
        table.import = Some(module.imports.add(FIRST, &format!("t{}", table.id().index()), table.id()));
    }
    for id in module.globals.iter().map(|global| global.id()).collect::<Vec<_>>() {
        module.globals.get_mut(id).kind =
            GlobalKind::Import(module.imports.add(FIRST, &format!("g{}", id.index()), id));
    }

    let size = plan.entries.len() as u64;
    let (table, _) = module.add_import_table(FIRST, slots_name, false, size, None, RefType::FUNCREF);
    let filling = ElementKind::Active { table, offset: ConstExpr::Value(Value::I32(0)) };
    let element = module.elements.add(filling, ElementItems::Functions(functions(module, &plan.entries)));
    module.tables.get_mut(table).elem_segments.insert(element);
    walrus::passes::gc::run(module);
}
