//! The label and kind of each node.

use std::borrow::Cow;

use crate::annotate::{Annotated, AnnotatedNode, NodeKind, template};
use crate::model::{NodeIndex, Value};

pub(super) fn label(graph: &mut Annotated) {
    for index in graph.graph().indices() {
        let label = label_of(graph, index);
        let node = &mut graph[index];
        node.label = label;
        node.kind = kind_of(node.graal_name());
        node.range = node.property("stamp").as_text().and_then(range_in);
    }
}

fn label_of<'g>(graph: &Annotated<'g>, index: NodeIndex) -> Cow<'g, str> {
    let node = &graph[index];
    let template = match node.graal_name() {
        "nodes.ConstantNode" => match node.property("value").as_text().and_then(instance_class) {
            Some(class) => return format!("C(instance:{class})").into(),
            None => "C({p#rawvalue})",
        },
        "nodes.FixedGuardNode" | "nodes.GuardNode" => match node.property("negated").is_set() {
            true => "Guard not, else {p#reason}",
            false => "Guard, else {p#reason}",
        },
        "nodes.InvokeNode" => "Call {p#targetMethod}",
        "nodes.InvokeWithExceptionNode" => "Call {p#targetMethod} !",
        "nodes.virtual.CommitAllocationNode" => "Alloc",
        "nodes.virtual.VirtualArrayNode" => "VirtualArray {p#componentType}[{p#length}]",
        "nodes.java.LoadFieldNode" => "LoadField {p#field}",
        "nodes.java.StoreFieldNode" => "StoreField {p#field}",
        "nodes.extended.IntegerSwitchNode" => "IntegerSwitch {p#keys}",
        "nodes.PiNode" => "π",
        "nodes.PiArrayNode" => "[π]",
        "nodes.ValuePhiNode" => "ϕ",
        "nodes.FrameState" => return frame_state_label(node).into(),
        "nodes.java.InstanceOfNode" => {
            let stamp = node.property("checkedStamp").as_text().unwrap_or_default();
            return format!("InstanceOf {}", exact_type(stamp).unwrap_or(stamp)).into();
        }
        _ => return template::class_label(graph, index),
    };
    template::fill(template, graph, index)
}

fn frame_state_label(node: &AnnotatedNode) -> String {
    let (class, name) = match node.property("code") {
        Value::Method(method) => (&*method.class, &*method.name),
        _ => ("", ""),
    };
    let (file, line) = (node.property("sourceFile"), node.property("sourceLine"));
    format!("FrameState {class}#{name} {file}:{line}")
}

/// `Point` from `Object[Instance<a.b.Point>]`.
fn instance_class(value: &str) -> Option<&str> {
    let (class, _) = value.split_once("Object[Instance<")?.1.split_once(">]")?;
    let plain = class.bytes().all(|c| c.is_ascii_alphanumeric() || matches!(c, b'_' | b'.'));
    class.rsplit_once('.').filter(|_| plain).map(|(_, simple)| simple)
}

/// `a/Point` from the stamp `a!# La/Point;`, in which `#` says that the type is exact.
fn exact_type(stamp: &str) -> Option<&str> {
    let (_, descriptor) = stamp.split_once("a!# L").or_else(|| stamp.split_once("a# L"))?;
    descriptor.rsplit_once(';').map(|(name, _)| name)
}

/// `[0 - 9]` from the stamp `i32 [0 - 9] bits:...`, if neither bound is negative.
fn range_in(stamp: &str) -> Option<&str> {
    let from_bracket = &stamp[stamp.find('[')?..];
    let range = &from_bracket[..=from_bracket.find(']')?];
    let (low, high) = range[1..range.len() - 1].split_once(" - ")?;
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit());
    (is_number(low) && is_number(high)).then_some(range)
}

fn kind_of(graal_name: &str) -> NodeKind {
    match graal_name {
        "nodes.StartNode"
        | "nodes.BeginNode"
        | "nodes.KillingBeginNode"
        | "nodes.EndNode"
        | "nodes.MergeNode"
        | "nodes.IfNode"
        | "nodes.extended.IntegerSwitchNode"
        | "nodes.LoopBeginNode"
        | "nodes.LoopEndNode"
        | "nodes.LoopExitNode"
        | "nodes.ReturnNode"
        | "nodes.UnwindNode"
        | "nodes.DeoptimizeNode" => NodeKind::Control,
        "nodes.ConstantNode" | "nodes.ParameterNode" => NodeKind::Input,
        "nodes.GuardNode" | "nodes.FixedGuardNode" => NodeKind::Guard,
        "nodes.InvokeNode" | "nodes.InvokeWithExceptionNode" => NodeKind::Call,
        "nodes.memory.ReadNode"
        | "nodes.memory.WriteNode"
        | "nodes.java.LoadFieldNode"
        | "nodes.java.StoreFieldNode"
        | "nodes.java.LoadIndexedNode"
        | "nodes.java.StoreIndexedNode"
        | "nodes.java.ArrayLengthNode"
        | "nodes.extended.UnsafeMemoryLoadNode"
        | "nodes.extended.UnsafeMemoryStoreNode"
        | "replacements.nodes.ArrayEqualsNode"
        | "replacements.nodes.ReadRegisterNode"
        | "replacements.nodes.WriteRegisterNode"
        | "word.WordCastNode" => NodeKind::Memory,
        "nodes.java.NewInstanceNode"
        | "nodes.java.NewArrayNode"
        | "nodes.virtual.CommitAllocationNode"
        | "nodes.PrefetchAllocateNode" => NodeKind::Alloc,
        "nodes.java.MonitorEnterNode"
        | "nodes.java.RawMonitorEnterNode"
        | "nodes.java.MonitorExitNode" => NodeKind::Sync,
        "nodes.virtual.AllocatedObjectNode" | "nodes.virtual.VirtualArrayNode" => NodeKind::Virtual,
        "nodes.FrameState" | "nodes.VirtualObjectState" => NodeKind::Info,
        name if name.starts_with("nodes.calc.") => NodeKind::Calc,
        name if name.starts_with("replacements.nodes.arithmetic.") => NodeKind::Calc,
        _ => NodeKind::Other,
    }
}
