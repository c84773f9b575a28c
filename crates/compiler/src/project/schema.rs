//! The JSON Schema by which editors complete and check project files.

use std::any::TypeId;

use serde_json::{Map, Value, json};

use super::{
    VERSION,
    keys::{Form, Key, TableKeys},
};

pub(super) fn schema() -> Value {
    let (atlas, model) = (TableKeys::of_atlases(), TableKeys::of_models());
    let path = |description: &str| json!({ "description": description, "type": "string", "minLength": 1 });
    let inputs = json!({
        "description": "Folders, files or globs, from the folder of this file",
        "type": ["array", "string"],
        "items": { "type": "string", "minLength": 1 },
    });
    let jobs = |table_keys: &TableKeys, output: &str| {
        let mut table = table(table_keys);
        table["properties"]["inputs"] = inputs.clone();
        table["properties"]["output"] = path(output);
        table["required"] = json!(["inputs", "output"]);
        json!({ "type": "array", "items": table })
    };
    let mut models = jobs(&model, "A .glb or .vrm file, or the folder of a kit");
    models["items"]["properties"]["input"] = path("A glTF, GLB or VRM file. A kit of several has inputs instead");
    models["items"]["required"] = json!(["output"]);
    models["items"]["oneOf"] = json!([{ "required": ["input"] }, { "required": ["inputs"] }]);
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Marquetry project",
        "type": "object",
        "additionalProperties": false,
        "properties": {
            "version": { "description": "The version of this format", "enum": [VERSION] },
            "defaults": {
                "description": "What every atlas and every model starts from",
                "type": "object",
                "additionalProperties": false,
                "properties": { "atlas": table(&atlas), "model": table(&model) },
            },
            "atlas": jobs(&atlas, "A manifest, which gets its pages beside it, or a .marq bundle"),
            "model": models,
        },
        "definitions": { "atlas": each_key(&atlas, definition), "model": each_key(&model, definition) },
    })
}

fn table(table_keys: &TableKeys) -> Value {
    let reference = |key: &Key| json!({ "$ref": format!("#/definitions/{}/{}", table_keys.table, key.name) });
    json!({ "type": "object", "additionalProperties": false, "properties": each_key(table_keys, reference) })
}

fn each_key(table_keys: &TableKeys, describe: impl Fn(&Key) -> Value) -> Map<String, Value> {
    table_keys.keys.iter().map(|key| (key.name.clone(), describe(key))).collect()
}

fn definition(key: &Key) -> Value {
    let choices = key.flag.get_possible_values();
    let choices: Vec<&str> = choices.iter().map(|choice| choice.get_name()).collect();
    let is = |id: TypeId| key.flag.get_value_parser().type_id() == id;
    let mut definition = match key.form {
        Form::Switch { .. } => json!({ "type": "boolean" }),
        Form::Repeated if key.takes_pairs() => json!({ "type": ["string", "number", "boolean", "array", "object"] }),
        Form::Repeated => json!({ "type": ["array", "string"], "items": { "type": "string" } }),
        Form::Single if !choices.is_empty() && key.flag.get_value_delimiter().is_some() => {
            json!({ "anyOf": [{ "enum": choices }, { "type": "array", "items": { "enum": choices }, "minItems": 1 }] })
        }
        Form::Single if !choices.is_empty() => json!({ "enum": choices }),
        Form::Single if is(TypeId::of::<u8>()) => json!({ "type": "integer", "minimum": 0, "maximum": u8::MAX }),
        Form::Single if is(TypeId::of::<u32>()) => json!({ "type": "integer", "minimum": 0 }),
        Form::Single if is(TypeId::of::<f32>()) && key.flag.get_value_delimiter().is_none() => {
            json!({ "type": "number" })
        }
        Form::Single => json!({ "type": ["string", "number", "array"] }),
    };
    definition["description"] = key.help().into();
    if let (Form::Single, [default]) = (&key.form, key.flag.get_default_values()) {
        let default = default.to_string_lossy();
        definition["default"] = default.parse().map_or_else(|_| default.into(), Value::Number);
    }
    definition
}
