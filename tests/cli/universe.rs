//! A small stream written out by rule, for the commands that load no graph.

use crate::common::{Outcome, Scratch};
use serde_json::{Value, json};

pub fn header(shard: Option<&str>) -> Value {
    json!({"type": "header", "format": 1, "version": "0.1.0", "world": "w1", "shard": shard,
           "prefixes": {"ex": "http://ex/"}, "recipe": [{"stage": "expand"}]})
}

pub fn end(shard: Option<&str>) -> Value {
    json!({"type": "end", "stage": "expand", "world": "w1", "shard": shard, "limits": {"max_values": 3}})
}

/// Deletes one triple for each predicate, at focus `ex:n{id}`. `fields` replace the usual ones.
pub fn injection(id: u64, kinds: &[&str], predicates: &[&str], fields: Value) -> Value {
    let focus = format!("<http://ex/n{id}>");
    let predicates: Vec<_> = predicates.iter().map(|name| format!("<http://ex/{name}>")).collect();
    let delete: Vec<_> = predicates.iter().map(|predicate| format!("{focus} {predicate} \"weight\" .")).collect();
    let mut record = json!({
        "type": "injection", "id": format!("{id:016x}"), "focus": focus, "shape": "<http://ex/S>", "source": "_:s0",
        "constraint": "00000000000000c1", "component": "MinCount", "path": null, "severity": "Violation",
        "cause": {"node": focus, "constraint": "00000000000000c1", "component": "MinCount"}, "depth": 0,
        "delete": delete, "add": [], "kinds": kinds, "predicates": predicates, "operations": [],
        "weight": 1.0});
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    record
}

pub fn injections() -> Vec<Value> {
    let nested = json!({"component": "Node", "constraint": "00000000000000c2", "shape": "<http://ex/T>"});
    let class = json!({"node": "<http://ex/n4>", "constraint": "00000000000000c3", "component": "Class"});
    vec![
        injection(1, &["remove"], &["a"], json!({"note": {"weight": 9}})),
        injection(2, &["remove", "substitute"], &["a", "b"], nested),
        injection(3, &["add_value"], &["x,y=z"], json!({"severity": "Warning"})),
        injection(
            4,
            &["substitute"],
            &["b"],
            json!({"component": "Class", "constraint": "00000000000000c3", "cause": class, "weight": 2.0}),
        ),
    ]
}

/// The lines of these records, each with `type` first, as misshape writes them.
pub fn stream<'a>(records: impl IntoIterator<Item = &'a Value>) -> String {
    let line = |record: &Value| {
        let mut rest = record.clone();
        let kind = rest.as_object_mut().unwrap().remove("type").unwrap();
        format!("{{\"type\":{kind},{}\n", &rest.to_string()[1..])
    };
    records.into_iter().map(line).collect()
}

pub fn whole(records: &[Value], shard: Option<&str>) -> String {
    stream([&header(shard)].into_iter().chain(records).chain([&end(shard)]))
}

/// With [`injections`] in the file `u`.
pub fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("u", whole(&injections(), None));
    scratch
}

#[track_caller]
pub fn ids(outcome: &Outcome) -> Vec<u64> {
    let id = |record: &Value| u64::from_str_radix(record["id"].as_str().unwrap(), 16).unwrap();
    outcome.ok().all("injection").iter().map(id).collect()
}
