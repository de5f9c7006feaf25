//! Removes needless parameters, nodes and blocks.

use cranelift_entity::EntitySet;

use crate::ir::cfg::Cfg;
use crate::ir::{ExitKind, Function, Replacements, Value};

/// Replaces each parameter that can only have one value. Gives whether there was any.
pub fn merge_params(function: &mut Function, cfg: &Cfg) -> bool {
    let mut replacements = Replacements::default();
    let (mut any, mut changed) = (false, true);
    while std::mem::take(&mut changed) {
        for &block in &cfg.order[1..] {
            for (index, &param) in function[block].params.iter().enumerate() {
                if replacements.resolve(param) != param {
                    continue;
                }
                let args =
                    cfg.incoming(block).iter().map(|&edge| replacements.resolve(function.edge(edge).args[index]));
                let mut others = args.filter(|&arg| arg != param);
                if let Some(only) = others.next().filter(|&first| others.all(|other| other == first)) {
                    replacements.insert(param, only);
                    (any, changed) = (true, true);
                }
            }
        }
    }
    if any {
        retain_params(function, cfg, |param| replacements.resolve(param) == param);
        replacements.apply(function, &cfg.order);
    }
    any
}

fn retain_params(function: &mut Function, cfg: &Cfg, keep: impl Fn(Value) -> bool) {
    for &block in &cfg.order[1..] {
        if function[block].params.iter().all(|&param| keep(param)) {
            continue;
        }
        let params = std::mem::take(&mut function[block].params);
        for &edge in cfg.incoming(block) {
            let mut kept = params.iter().map(|&param| keep(param));
            function.edge_mut(edge).args.retain(|_| kept.next() == Some(true));
        }
        function[block].params = params.into_iter().filter(|&param| keep(param)).collect();
    }
}

/// Removes the nodes and parameters that no effect depends on.
pub fn remove_dead(function: &mut Function, cfg: &Cfg) {
    let mut param_of = function.value_map(None);
    let mut pending: Vec<Value> = Vec::new();
    for &block in &cfg.order {
        function[block].params.iter().zip(0u32..).for_each(|(&param, index)| param_of[param] = Some((block, index)));
        pending.extend(function[block].body.iter().filter(|&&value| function[value].kind.has_effect()));
        pending.extend(&function[block].exit.args);
    }
    let mut needed = EntitySet::with_capacity(function.nodes.len());
    while let Some(value) = pending.pop() {
        if !needed.insert(value) {
            continue;
        }
        pending.extend(&function[value].args);
        if let Some((block, index)) = param_of[value] {
            pending.extend(cfg.incoming(block).iter().map(|&edge| function.edge(edge).args[index as usize]));
        }
    }
    cfg.order.iter().for_each(|&block| function[block].body.retain(|&value| needed.contains(value)));
    retain_params(function, cfg, |param| needed.contains(param));
}

/// Joins each block to a successor that only it leads to, and steps over empty blocks.
pub fn merge_blocks(function: &mut Function, cfg: &Cfg) {
    skip_empty_blocks(function, cfg);
    let cfg = Cfg::new(function);
    for &block in &cfg.order {
        while function[block].exit.kind == ExitKind::Jump {
            let next = function[block].exit.edges[0].to;
            if cfg.incoming(next).len() != 1 || !function[next].params.is_empty() {
                break;
            }
            let absorbed = std::mem::take(&mut function[next]);
            function[block].body.extend(absorbed.body);
            function[block].exit = absorbed.exit;
        }
    }
}

fn skip_empty_blocks(function: &mut Function, cfg: &Cfg) {
    // Later blocks first, so that chains collapse.
    for &block in cfg.order.iter().rev() {
        for edge in function.edges(block) {
            let next = &function[function.edge(edge).to];
            if next.params.is_empty() && next.body.is_empty() && next.exit.kind == ExitKind::Jump {
                *function.edge_mut(edge) = next.exit.edges[0].clone();
            }
        }
    }
}
